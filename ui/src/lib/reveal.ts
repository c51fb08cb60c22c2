/** Bubbles from an element that has been scrolled to. */
export const REVEALED = "revealed";

/** Scrolls to an element, and takes the keyboard along. */
export function reveal(id: string): void {
  const element = document.getElementById(id);
  element?.scrollIntoView({ block: "start" });
  element?.focus({ preventScroll: true });
  element?.dispatchEvent(new Event(REVEALED, { bubbles: true }));
}

/** For a field that appears by itself. It takes the keyboard from no control that is in use. */
export function offerFocus(field: HTMLElement): void {
  if (!document.activeElement?.closest("input, select, textarea, button, dialog")) field.focus();
}
