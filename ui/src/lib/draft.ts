import type { SessionRequest } from "./types";

export const MAX_SEATS = 3;
export const ROUNDS = { min: 1, max: 12, usual: 3 };

export interface DraftSeat {
  persona: string;
  /** Null until the user picks one, so that a model installed later fills the seat. */
  model: string | null;
}

export interface Draft {
  question: string;
  about: string;
  seats: DraftSeat[];
  /** Null while the field is empty. */
  rounds: number | null;
}

export function emptyDraft(): Draft {
  return { question: "", about: "", seats: [], rounds: ROUNDS.usual };
}

export function toggleSeat(seats: DraftSeat[], persona: string): DraftSeat[] {
  const others = seats.filter((seat) => seat.persona !== persona);
  if (others.length < seats.length) return others;
  return seats.length < MAX_SEATS ? [...seats, { persona, model: null }] : seats;
}

/** Throws for what only the form can get wrong. The backend judges the rest. */
export function toRequest(draft: Draft, usualModel: string | undefined): SessionRequest {
  const { rounds } = draft;
  if (rounds === null || !Number.isInteger(rounds) || rounds < ROUNDS.min || rounds > ROUNDS.max) {
    throw new Error(
      `Under “More options”, set the rounds to a whole number from ${ROUNDS.min} to ${ROUNDS.max}.`,
    );
  }
  const seats = draft.seats.map(({ persona, model }) => ({ persona, model: model ?? usualModel }));
  if (seats.some((seat) => seat.model === undefined)) {
    throw new Error("The thinkers need a model. Download one above, or choose a GGUF file.");
  }
  return {
    question: draft.question.trim(),
    about: draft.about.trim() || undefined,
    seats,
    model: seats[0]?.model,
    rounds,
  };
}
