import {
  aboutOf,
  formatOf,
  isSolo,
  periodOf,
  ROUNDS,
  seatsOf,
  serversForNotes,
  sharesNotes,
  takesPassage,
  type Draft,
} from "./draft";
import { NO_MODEL, toNumbers } from "./panel";
import type { FormatView, ModelView, SessionRequest } from "./types";

export function given(text: string, applies = true): string | undefined {
  return (applies && text.trim()) || undefined;
}

/**
 * Sends only what the form shows for this kind. Throws for what only the form can get wrong, and
 * the backend judges the rest.
 */
export function toRequest(
  draft: Draft,
  usualModel: string | undefined,
  formats: FormatView[],
  models: ModelView[],
): SessionRequest {
  const { kind, rounds, sources } = draft;
  if (rounds === null || !Number.isInteger(rounds) || rounds < ROUNDS.min || rounds > ROUNDS.max) {
    throw new Error(
      `Under “More options”, set the rounds to a whole number from ${ROUNDS.min} to ${ROUNDS.max}.`,
    );
  }
  const model = draft.model ?? usualModel;
  if (model === undefined) throw new Error(NO_MODEL);
  const numbers = toNumbers(draft);
  if (!numbers.request) throw new Error(numbers.lack);
  return {
    kind,
    question: draft.question.trim(),
    about: given(aboutOf(draft)),
    questions: (kind === "encounter" && draft.askFirst) || undefined,
    sources: kind === "motion" && sources.length > 0 ? sources : undefined,
    passage: given(draft.passage, takesPassage(draft, formats)),
    seats: seatsOf(draft).map((seat) => ({ persona: seat.persona, model: seat.model ?? model })),
    model,
    format: formatOf(draft, formats)?.name,
    rounds,
    lang: given(draft.lang),
    role: given(draft.role, kind === "dialogue"),
    persona_mode: given(draft.personaMode, isSolo(draft)),
    period: given(periodOf(draft), isSolo(draft)),
    ...numbers.request,
    remember: draft.remember,
    share_memory: sharesNotes(draft, serversForNotes(draft, usualModel, models)) || undefined,
    out: draft.out || undefined,
  };
}
