// WebKit does not anchor a scroll position, so text that grows or moves above the reader would
// carry the page along. A bookmark is what stands at the top of the view, by id, so that it also
// outlasts being drawn anew elsewhere.

export interface Bookmark {
  id: string;
  /** From the top of the view. */
  offset: number;
}

function offsetOf(element: Element, view: Element): number {
  return element.getBoundingClientRect().top - view.getBoundingClientRect().top;
}

/** Null at the very top, where the reader wants whatever comes first. */
export function bookmarkOf(view: HTMLElement): Bookmark | null {
  if (view.scrollTop === 0) return null;
  const parts = view.querySelectorAll("article[id], figure[id]");
  const { top } = view.getBoundingClientRect();
  let [low, high] = [0, parts.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (parts.item(middle).getBoundingClientRect().bottom > top) high = middle;
    else low = middle + 1;
  }
  const part = parts[low];
  return part ? { id: part.id, offset: offsetOf(part, view) } : null;
}

export function returnTo(view: HTMLElement, { id, offset }: Bookmark): void {
  const part = document.getElementById(id);
  const drift = part ? offsetOf(part, view) - offset : 0;
  if (Math.abs(drift) >= 1) view.scrollTop += drift;
}
