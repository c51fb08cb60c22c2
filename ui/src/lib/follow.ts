// Whether a view keeps to the end of a growing text. A scroll position also moves when the text
// shrinks or the view grows, so a scroll counts only together with the reader's own input.

/** Scroll positions are fractional under zoom. */
const ROUNDING = 2;
/** The end keeps moving while text streams, so a reader on the way down need only come near. */
const NEAR = 48;

/** The reader's last input: a push by the wheel or a key, or a pointer or finger that is down. */
export type Hand = "up" | "down" | "holding" | null;

export interface Position {
  /** How far it can still scroll, each way. */
  above: number;
  below: number;
}

export function afterPush(following: boolean, push: "up" | "down", at: Position): boolean {
  return push === "up" ? following && at.above <= ROUNDING : following || at.below <= NEAR;
}

/** `moved` is how far the view has gone down since it was last seen. */
export function afterScroll(following: boolean, hand: Hand, moved: number, at: Position): boolean {
  if (hand === "holding" && moved < 0 && at.below > ROUNDING) return false;
  return following || ((hand === "holding" || hand === "down") && moved > 0 && at.below <= NEAR);
}

/** Which way a key scrolls, if it does. */
export function pushOf({ key, shiftKey }: Pick<KeyboardEvent, "key" | "shiftKey">) {
  if (["ArrowUp", "PageUp", "Home"].includes(key) || (key === " " && shiftKey)) return "up";
  return ["ArrowDown", "PageDown", "End", " "].includes(key) ? "down" : null;
}
