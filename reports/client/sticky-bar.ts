/** Tells the style how high the filters stand, so that nothing that the reader goes to comes to rest under them. */
export function measureStickyBar(): void {
  const bar = document.querySelector<HTMLElement>(".filters");
  const measure = () => document.documentElement.style.setProperty("--bar-height", `${bar?.offsetHeight ?? 0}px`);
  measure();
  if (bar) new ResizeObserver(measure).observe(bar);
}
