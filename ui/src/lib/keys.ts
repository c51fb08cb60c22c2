/** Enter sends what was typed. With Shift it starts a line, and in an input method it picks a word. */
export function sends(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing;
}
