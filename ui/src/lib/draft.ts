import { TALKS, type TalkKind } from "./kinds";
import type { Numbers } from "./panel";
import type { FormatView, ModelView, PersonaView } from "./types";

export const ROUNDS = { min: 1, max: 12, usual: 3 };
/** Takes a side of a motion, and is not among the personas. */
export const ADVOCATE = "advocate";
/** A motion's seats, in the order that the backend expects. */
export const SIDES = [
  { id: "for", name: "For", usual: ADVOCATE },
  { id: "against", name: "Against", usual: ADVOCATE },
  { id: "judge", name: "Judge", usual: "" },
] as const;

export interface DraftSeat {
  persona: string;
  /** Null stands for the session's model. */
  model: string | null;
}

/** Holds the fields of every kind, so that a change of kind loses nothing. "" means not chosen. */
export interface Draft extends Numbers {
  kind: TalkKind;
  question: string;
  about: string;
  askFirst: boolean;
  /** The paths that a motion is argued from. */
  sources: string[];
  /** Null until the user picks one, so that a model installed later is used. */
  model: string | null;
  seats: DraftSeat[];
  /** Until the user picks the seats, they follow the suggestions for the question. */
  picked: boolean;
  sides: Record<(typeof SIDES)[number]["id"], DraftSeat>;
  role: string;
  personaMode: string;
  /** Each persona has its own, so this holds for the one that it was chosen for. */
  period: { persona: string; tag: string } | null;
  format: string;
  passage: string;
  /** Null while the field is empty. */
  rounds: number | null;
  lang: string;
  remember: boolean;
  /** The servers that may be sent the thinkers' notes on the user. */
  notesGoTo: string[];
  out: string;
}

export function seatFor(persona: string): DraftSeat {
  return { persona, model: null };
}

export function emptyDraft(): Draft {
  return {
    kind: "encounter",
    question: "",
    about: "",
    askFirst: true,
    sources: [],
    model: null,
    seats: [],
    picked: false,
    sides: { for: seatFor(ADVOCATE), against: seatFor(ADVOCATE), judge: seatFor("") },
    role: "participate",
    personaMode: "spirit",
    period: null,
    format: "",
    passage: "",
    rounds: ROUNDS.usual,
    lang: "",
    remember: true,
    notesGoTo: [],
    out: "",
    seed: null,
    turnTokens: null,
    context: null,
  };
}

export function matching(personas: PersonaView[], search: string): PersonaView[] {
  const wanted = search.trim().toLowerCase();
  return personas.filter(({ name, line }) => `${name} ${line}`.toLowerCase().includes(wanted));
}

export function toggleSeat(seats: DraftSeat[], persona: string, most: number): DraftSeat[] {
  const others = seats.filter((seat) => seat.persona !== persona);
  if (others.length < seats.length) return others;
  return seats.length < most ? [...seats, seatFor(persona)] : seats;
}

export function seatsOf(draft: Draft): DraftSeat[] {
  if (draft.kind !== "motion") return draft.seats;
  return SIDES.map(({ id }) => draft.sides[id]).filter(({ persona }) => persona !== "");
}

/** The servers whose seats would consult notes on the user, if they were allowed to. */
export function serversForNotes(
  draft: Draft,
  usualModel: string | undefined,
  models: ModelView[],
): string[] {
  const used = draft.remember
    ? seatsOf(draft).map(({ model }) => model ?? draft.model ?? usualModel)
    : [];
  const served = models.filter(({ name, origin }) => origin === "server" && used.includes(name));
  return [...new Set(served.map(({ name, place }) => place ?? name))];
}

/** Leave is for the servers that were named, and lapses when a seat goes to another. */
export function sharesNotes({ notesGoTo }: Draft, servers: string[]): boolean {
  return servers.length > 0 && servers.every((server) => notesGoTo.includes(server));
}

export function seatHint({ kind, seats }: Draft): string {
  const { least, most } = TALKS[kind];
  if (seats.length > most) return `There is room for ${most}. Unpick ${seats.length - most}.`;
  if (seats.length === most) return "The table is full. Unpick one to make room.";
  if (seats.length === 0) return kind === "dialogue" ? "Pick one to five." : "Pick two or three.";
  return seats.length < least ? "Pick one or two more." : "Add another if you like.";
}

export function aboutOf({ kind, about }: Draft): string {
  return kind === "motion" ? "" : about;
}

export function isSolo({ kind, seats }: Draft): boolean {
  return kind === "dialogue" && seats.length === 1;
}

/** A format sets the order of speakers, which a moderator or a questioner does instead. */
export function fittingFormats({ kind, role, seats }: Draft, formats: FormatView[]): FormatView[] {
  if (kind === "motion") return [];
  if (kind === "dialogue" && role !== "participate" && role !== "observe") return [];
  return formats.filter(
    (format) => format.least_seats <= seats.length && seats.length <= format.most_seats,
  );
}

/** A choice lapses while it does not fit the seats. */
export function formatOf(draft: Draft, formats: FormatView[]): FormatView | undefined {
  return fittingFormats(draft, formats).find(({ name }) => name === draft.format);
}

export function takesPassage(draft: Draft, formats: FormatView[]): boolean {
  return draft.kind === "encounter" || formatOf(draft, formats)?.name === "commentary";
}

export function periodOf({ period, seats }: Draft): string {
  return period && period.persona === seats[0]?.persona ? period.tag : "";
}
