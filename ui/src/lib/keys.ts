import { capitalized } from "./format";

/** Enter sends what was typed. With Shift it starts a line, and in an input method it picks a word. */
export function sends(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing;
}

/** The keys of a shortcut, as they are printed on this platform's keyboard. */
export function keyCaps({ key, shift }: { key: string; shift?: boolean }, mac: boolean): string[] {
  const held = mac ? ["⌘", "⇧"] : ["Ctrl", "Shift"];
  return [...held.slice(0, shift ? 2 : 1), capitalized(key)];
}

const TYPING_PAUSE_MS = 250;

/** Acts once the typing of `text` pauses, or at once if it is empty. Gives the way to call it off. */
export function afterTyping(text: string, act: () => void): () => void {
  const timer = setTimeout(act, text === "" ? 0 : TYPING_PAUSE_MS);
  return () => clearTimeout(timer);
}
