export const all = <Found extends HTMLElement>(selector: string, within: ParentNode = document): Found[] => [
  ...within.querySelectorAll<Found>(selector),
];

export const isShown = (element: Element): boolean => element.closest("[hidden]") === null;
