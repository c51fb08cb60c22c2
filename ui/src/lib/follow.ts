/** Scroll positions are fractional under zoom. */
const ROUNDING = 2;
/** The end keeps moving while text streams, so a reader on the way down need only come near. */
const NEAR = 48;

/**
 * Whether the view should keep to the end of a growing text, given how far it has `moved` down
 * since last asked and the `gap` left below it. Growth alone never changes the answer.
 */
export function shouldFollow(following: boolean, moved: number, gap: number): boolean {
  if (gap <= ROUNDING) return true;
  if (moved < 0) return false;
  return following || (moved > 0 && gap <= NEAR);
}
