/** Fills `element`. It is called again whenever the address or the page's width changes. */
export type DrawWidget = (element: HTMLElement, data: unknown) => Promise<void>;

export const WIDGETS = new Map<string, DrawWidget>();
