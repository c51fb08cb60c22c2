// What keeps the long transcript of a debate or a review readable.
import type { Section, Transcript, Turn } from "./transcript";
import type { Detail } from "./types";

/** The phases in which a panel gives its result. */
export const RESULT_PHASES = ["synthesis", "report", "recommendation"];

/** A seat's tool calls, and its lines on each requirement, are there for those who look. */
export const FOLDED_PHASES = ["tool", "coverage"];

const LONG = { characters: 600, lines: 8 };

export function isLong(text: string): boolean {
  return text.length > LONG.characters || text.trim().split("\n").length > LONG.lines;
}

/** A turn that is still being spoken is never folded. */
export function canFold({ done, isRemark, text }: Turn): boolean {
  return done && !isRemark && isLong(text);
}

/** The keys of the turns that can be folded. A result is always read whole. */
export function foldable(sections: Section[]): string[] {
  return sections
    .flatMap(({ isResult, turns }) => (isResult ? [] : turns))
    .filter(canFold)
    .map(({ place }) => place.key);
}

/** The label of a section's turn, unless it only repeats that of the turn before. */
export function topicOf({ turns }: Section, index: number): string | null {
  const label = turns[index]?.place.label ?? null;
  return label === turns[index - 1]?.place.label ? null : label;
}

/** The last detail of a type, such as the requirements as the user corrected them. */
export function latest<Type extends Detail["type"]>(transcript: Transcript, type: Type) {
  return transcript
    .map(({ detail }) => detail)
    .filter((detail): detail is Extract<Detail, { type: Type }> => detail?.type === type)
    .at(-1);
}

/** The id of a section's element. */
export function sectionAnchor({ key }: Section): string {
  return `section-${key.replaceAll(" ", "_")}`;
}
