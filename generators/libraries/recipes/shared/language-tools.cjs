const input = require("./inputs.cjs");

/** With a host in memory and no lib.d.ts, which the compiler would read from disk. */
function typeErrors(ts, text) {
  const host = {
    getSourceFile: (name, target) => ts.createSourceFile(name, text, target),
    getDefaultLibFileName: () => "lib.d.ts",
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (name) => name,
    getNewLine: () => "\n",
    useCaseSensitiveFileNames: () => true,
    fileExists: (name) => name === "/main.ts",
    readFile() {},
    writeFile() {},
  };
  return ts
    .createProgram(["/main.ts"], { noLib: true, strict: true, types: [] }, host)
    .getSemanticDiagnostics()
    .map(({ start, messageText }) => [start, ts.flattenDiagnosticMessageText(messageText, "\n")]);
}

module.exports = {
  typescript: {
    load: () => require("typescript"),
    work: (ts) => [
      ts.transpile(input.typescript(), { target: ts.ScriptTarget.ES2017, module: ts.ModuleKind.CommonJS }),
      typeErrors(ts, input.typescript()),
    ],
  },
  "@babel/standalone": {
    load: () => require("@babel/standalone"),
    work: (babel) => babel.transform(input.javascript(8), { presets: ["env"] }).code,
  },
  prettier: {
    load: () => ({
      format: require("prettier/standalone").format,
      plugins: [
        require("prettier/plugins/estree"),
        require("prettier/plugins/babel"),
        require("prettier/plugins/typescript"),
        require("prettier/plugins/postcss"),
        require("prettier/plugins/markdown"),
        require("prettier/plugins/yaml"),
        require("prettier/plugins/html"),
      ],
    }),
    async work({ format, plugins }) {
      const { javascript: babel, typescript, css, markdown, yaml, html } = input;
      const formatted = [];
      for (const [parser, text] of Object.entries({ babel, typescript, css, markdown, yaml, html })) {
        formatted.push(await format(text(8), { parser, plugins }));
      }
      return formatted;
    },
  },
  zod: {
    load: () => require("zod"),
    work({ z }) {
      const row = z.object({ id: z.int(), name: z.string().min(7), price: z.number().max(80) });
      return input.records().map((record) => {
        const { data, error } = row.safeParse(record);
        return data ?? error.issues;
      });
    },
  },
  lodash: {
    load: () => require("lodash"),
    work: (_) =>
      _(input.records())
        .orderBy(["price", "id"])
        .groupBy("group")
        .mapValues((rows) => [_.sumBy(rows, "price"), _.uniq(rows.map(({ name }) => _.camelCase(name)))])
        .value(),
  },
  acorn: {
    load: () => require("acorn"),
    work: (acorn) => acorn.parse(input.javascript(), { ecmaVersion: 2022, sourceType: "module" }),
  },
  terser: {
    load: () => require("terser"),
    work: async ({ minify }) => (await minify(input.javascript(), { module: true })).code,
  },
  marked: { load: () => require("marked"), work: ({ marked }) => marked.parse(input.markdown()) },
  "js-yaml": { load: () => require("js-yaml"), work: (yaml) => yaml.dump(yaml.load(input.yaml())) },
  ajv: {
    load: () => require("ajv"),
    work(Ajv) {
      const properties = { id: { type: "integer" }, price: { type: "number", maximum: 80 } };
      const validate = new Ajv({ allErrors: true }).compile({ type: "array", items: { type: "object", properties } });
      return [validate(input.records()), validate.errors];
    },
  },
  "highlight.js": {
    load: () => require("highlight.js"),
    work: (hljs) =>
      ["javascript", "typescript", "css", "yaml"].map(
        (language) => hljs.highlight(input[language](), { language }).value,
      ),
  },
  svelte: {
    load: () => require("svelte/compiler"),
    work({ compile }) {
      const component = `<script>let { rows } = $props(); let count = $state(0);</script>
<button onclick={() => count++}>{count}</button>{#each rows as row}<p>{row.name}</p>{/each}
${input.html(10)}<style>${input.css(3)}</style>`;
      return ["client", "server"].map((generate) => compile(component, { generate, name: "List" }).js.code);
    },
  },
};
