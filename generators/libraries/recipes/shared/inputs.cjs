// Functions, so that the `load` scenario builds none of this.
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const lines = (count, make) => times(count, make).join("\n");

const records = (count = 200) =>
  times(count, (id) => ({ id, name: `item ${(id * 37) % 101}`, group: `g${id % 7}`, price: ((id * 53) % 400) / 4 }));

const javascript = (count = 20) =>
  lines(
    count,
    (n) => `export class Store${n} extends Map {
  limit = ${n + 3};
  async fill({ rows = [], ...rest }) {
    for (const [key, value] of rows) if (value?.size > this.limit) this.set(key, await value.read(rest) ?? ${n});
    return [...this.keys()].filter((key) => key != null && /^k\\d+/.test(key));
  }
}`,
  );

const typescript = (count = 20) =>
  lines(
    count,
    (n) => `interface Row${n}<T> { id: number; value: T; next?: Row${n}<T> }
export enum Kind${n} { Small = ${n}, Large }
export function last${n}<T>(row: Row${n}<T>): T { return row.next ? last${n}(row.next) : row.value; }
export const wrong${n}: string = last${n}({ id: ${n}, value: Kind${n}.Large });`,
  );

const markdown = (count = 40) =>
  lines(
    count,
    (n) => `## Part ${n}\n\nSome *light* and **heavy** text, \`code\` and a [link](/page/${n}).\n
- one\n- two\n\n| a | b |\n|---|---|\n| ${n} | ${n * n} |\n`,
  );

const css = (count = 40) => lines(count, (n) => `@media (min-width:${n}em){.c${n}>a:hover{margin:${n}px;color:#A0B}}`);
const html = (count = 40) =>
  `<ul>${lines(count, (n) => `<li class="c${n % 3}"><a href="/${n}">Row ${n}</a></li>`)}</ul>`;
const yaml = (count = 40) =>
  lines(count, (n) => `job${n}:\n  retries: ${n}\n  steps: [build,   test]\n  on: {a: true}`);

module.exports = { times, lines, records, javascript, typescript, markdown, css, html, yaml };
