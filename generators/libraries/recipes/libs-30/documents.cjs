const input = require("../shared/inputs.cjs");

module.exports = {
  katex: {
    load: () => require("katex"),
    work: (katex) => input.times(10, (n) => katex.renderToString(`\\sum_{i=0}^{${n}} \\frac{\\sqrt{x_i}}{i!}`)),
  },
  "markdown-it": { load: () => require("markdown-it"), work: (create) => create().render(input.markdown()) },
  handlebars: {
    load: () => require("handlebars/dist/cjs/handlebars.js"),
    work: ({ compile }) =>
      compile("{{#each this}}{{#if id}}<p>{{name}}: {{price}}</p>{{/if}}{{/each}}")(input.records()),
  },
  postcss: {
    load: () => require("postcss"),
    work({ parse }) {
      const sheet = parse(input.css());
      sheet.walkDecls("margin", (rule) => rule.cloneAfter({ prop: "padding" }));
      return sheet.toString();
    },
  },
  cheerio: {
    load: () => require("cheerio"),
    work: ({ load }) => load(input.html())("li.c1 > a").addClass("chosen").closest("ul").html(),
  },
  "pdf-lib": {
    load: () => require("pdf-lib"),
    async work({ PDFDocument }) {
      // The metadata would hold the time of the run.
      const document = await PDFDocument.create({ updateMetadata: false });
      document.addPage().drawText(input.yaml(10), { x: 20, y: 800, size: 9 });
      return document.saveAsBase64();
    },
  },
  jszip: {
    load: () => require("jszip"),
    work: (Zip) =>
      new Zip()
        .file("notes.md", input.markdown(), { date: new Date(Date.UTC(2020, 0, 1)) })
        .generateAsync({ type: "base64", compression: "DEFLATE" }),
  },
  papaparse: {
    load: () => require("papaparse"),
    work: (papa) => papa.parse(papa.unparse(input.records()), { header: true, dynamicTyping: true }).data,
  },
  yaml: { load: () => require("yaml"), work: ({ parse, stringify }) => stringify(parse(input.yaml())) },
  "fast-xml-parser": {
    load: () => require("fast-xml-parser"),
    work: ({ XMLParser }) => new XMLParser({ ignoreAttributes: false }).parse(input.html()),
  },
  diff: {
    load: () => require("diff"),
    work: ({ createPatch }) =>
      createPatch("jobs.yaml", input.yaml(), input.yaml(45).replaceAll("retries: 1", "tries: 1")),
  },
};
