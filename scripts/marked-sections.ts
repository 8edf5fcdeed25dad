/** `page`, with what stands between the markers of the table `name` replaced by `section`. `path` names the page. */
export function withSection(page: string, path: string, name: string, section: string): string {
  const [open, close] = [`<!-- table: ${name} -->`, `<!-- end: ${name} -->`];
  const [start, end] = [page.indexOf(open), page.indexOf(close)];
  if (start < 0 || end < start) throw new Error(`${path} needs the lines ${open} and ${close}, in that order.`);
  return `${page.slice(0, start)}${open}\n\n${section}\n${page.slice(end)}`;
}
