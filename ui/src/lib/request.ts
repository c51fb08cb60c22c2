import {
  aboutOf,
  formatOf,
  isSolo,
  periodOf,
  ROUNDS,
  seatsOf,
  takesPassage,
  type Draft,
} from "./draft";
import type { Answer, FormatView, SessionRequest } from "./types";

export function given(text: string, applies = true): string | undefined {
  return (applies && text.trim()) || undefined;
}

function answersOf({ kind, answers }: Draft): Answer[] | undefined {
  const answered = Object.entries(answers)
    .map(([question, answer]) => ({ question, answer: answer.trim() }))
    .filter(({ answer }) => answer !== "");
  return kind === "encounter" && answered.length > 0 ? answered : undefined;
}

/**
 * Sends only what the form shows for this kind. Throws for what only the form can get wrong, and
 * the backend judges the rest.
 */
export function toRequest(
  draft: Draft,
  usualModel: string | undefined,
  formats: FormatView[],
): SessionRequest {
  const { kind, rounds } = draft;
  if (rounds === null || !Number.isInteger(rounds) || rounds < ROUNDS.min || rounds > ROUNDS.max) {
    throw new Error(
      `Under “More options”, set the rounds to a whole number from ${ROUNDS.min} to ${ROUNDS.max}.`,
    );
  }
  const seats = seatsOf(draft).map(({ persona, model }) => ({
    persona,
    model: model ?? usualModel,
  }));
  if (seats.some((seat) => seat.model === undefined)) {
    throw new Error("The thinkers need a model. Download one above, or choose a GGUF file.");
  }
  return {
    kind,
    question: draft.question.trim(),
    about: given(aboutOf(draft)),
    answers: answersOf(draft),
    passage: given(draft.passage, takesPassage(draft, formats)),
    seats,
    model: seats[0]?.model,
    format: formatOf(draft, formats)?.name,
    rounds,
    lang: given(draft.lang),
    role: given(draft.role, kind === "dialogue"),
    persona_mode: given(draft.personaMode, isSolo(draft)),
    period: given(periodOf(draft), isSolo(draft)),
    remember: draft.remember,
    out: draft.out || undefined,
  };
}
