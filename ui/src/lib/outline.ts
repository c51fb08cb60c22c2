// What keeps a long transcript readable.
import { isPanel } from "./panel";
import type { Section, Transcript, Turn } from "./transcript";
import type { Detail, Kind, Phase, Section as SectionType, Stage } from "./types";

/** A seat's tool calls, and its lines on each requirement, are there for those who look. */
export const FOLDED_PHASES: Phase[] = ["tool", "coverage"];

const LONG = { characters: 600, lines: 8 };

export function isLong(text: string): boolean {
  return text.length > LONG.characters || text.trim().split("\n").length > LONG.lines;
}

/** Folding away less than a line or so would cost a click and save nothing. */
const WORTH_FOLDING = 60;

/** A turn that is still being spoken is never folded. */
export function canFold({ spoken }: Turn): boolean {
  return !!spoken?.key_line && spoken.text.length > spoken.key_line.length + WORTH_FOLDING;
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

/** How often the note on where to find help has been given. */
export function careNotes(turns: Transcript): number {
  return turns.filter(({ isRemark, place }) => isRemark && place.phase === "care").length;
}

/** Whether the debate has given way to care for the user. A panel's goes on after the note. */
export function isDropped(kind: Kind, turns: Transcript): boolean {
  return !isPanel(kind) && careNotes(turns) > 0;
}

/** What was a result before the debate was dropped is only part of its transcript. */
export function withdrawn(sections: Section[], kind: Kind): Section[] {
  const at = sections.findIndex(({ turns }) => isDropped(kind, turns));
  return sections.map((section, index) => (index < at ? { ...section, isResult: false } : section));
}

/** The turn again, for another place on the page. */
function echo(turn: Turn, rests_on: string[]): Turn {
  return { ...turn, place: { ...turn.place, key: `${turn.place.key}.first`, rests_on } };
}

/**
 * What a concluded session opens with: the result's sections in the order of `types`, after a
 * trial's last verdict. A note on where to find help stays ahead of any persona, and a verdict
 * is left out if the debate was dropped after it.
 */
export function resultOf(sections: Section[], types: SectionType[], kind: Kind): Section[] {
  const all = sections.flatMap(({ turns }) => turns);
  const remarks = (phase: Phase) =>
    all.filter(({ isRemark, detail, place }) => isRemark && !detail && place.phase === phase);
  const [care, verdict] = [remarks("care")[0], remarks("verdict").at(-1)];
  const result = types
    .flatMap((wanted) => sections.filter(({ type, isResult }) => isResult && type === wanted))
    .map((section) => ({ ...section, turns: section.turns.filter((turn) => turn !== verdict) }));
  const lead: Turn[] = [];
  if (care && (result.length > 0 || isDropped(kind, all))) lead.push(echo(care, []));
  if (verdict && !isDropped(kind, all.slice(all.indexOf(verdict)))) {
    const moved = types.includes(verdict.place.section_type);
    lead.push(moved ? verdict : echo(verdict, [verdict.place.key]));
  }
  const first: Section = { key: "lead", type: "result", title: "", isResult: true, turns: lead };
  return [first, ...result].filter(({ turns }) => turns.length > 0);
}

/** Where a stage begins, if it has begun. */
export function sectionOf(stage: Stage, sections: Section[]): Section | undefined {
  const own = sections.filter(({ type }) => stage.sections.includes(type));
  return own.find(({ turns }) => stage.round === null || turns[0]?.place.round === stage.round);
}

/** Lanes stand side by side, and each holds one seat's turns. */
export type Row = Turn[][];

/** Sets the turns that were spoken `together` side by side, each with its seat's remarks on it. */
export function rowsOf(turns: Turn[], together: (key: string) => boolean): Row[] {
  const rows: Row[] = [];
  let open: Row | null = null;
  for (const turn of turns) {
    const { key, seat } = turn.place;
    const lane: Turn[] | undefined = open?.at(-1);
    if (lane?.[0]?.place.seat === seat && (turn.isRemark || together(key))) {
      lane.push(turn);
    } else if (!together(key)) {
      rows.push([[turn]]);
      open = null;
    } else if (open && open.every(([first]) => first?.place.seat !== seat)) {
      open.push([turn]);
    } else {
      open = [[turn]];
      rows.push(open);
    }
  }
  return rows;
}

/** The id of a section's element. */
export function sectionAnchor({ key }: Section): string {
  return `section-${key.replaceAll(" ", "_")}`;
}
