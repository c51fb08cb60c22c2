const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Moves the focus among `items` for an arrow key, Home or End. Gives whether the key was one. */
export function stepAmong(items: HTMLElement[], event: KeyboardEvent): boolean {
  const at = items.findIndex((item) => item === document.activeElement);
  const step = STEPS[event.key];
  const to = step ? (at + step) % items.length : { Home: 0, End: -1 }[event.key];
  if (to === undefined || at < 0) return false;
  event.preventDefault();
  items.at(to)?.focus();
  return true;
}

/** Makes a picture's many marks one stop for Tab. The arrow keys go from mark to mark. */
export function roving(picture: HTMLElement): () => void {
  const marks = () => [...picture.querySelectorAll<HTMLElement>("[data-mark]")];
  const settle = () => {
    const all = marks();
    const stop =
      all.find((mark) => mark === document.activeElement) ??
      all.find((mark) => mark.getAttribute("tabindex") === "0") ??
      all[0];
    for (const mark of all) mark.tabIndex = mark === stop ? 0 : -1;
  };
  const growth = new MutationObserver(settle);
  growth.observe(picture, { childList: true, subtree: true });
  picture.addEventListener("focusin", settle);
  picture.addEventListener("keydown", (event) => stepAmong(marks(), event));
  settle();
  return () => growth.disconnect();
}
