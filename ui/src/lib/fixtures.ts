// Values for the unit tests.
import type { SessionSummary, Status, TurnView } from "./types";

export function turn(order: number, change: Partial<TurnView> = {}): TurnView {
  return {
    key: `t${order}`,
    order,
    seat: "epictetus",
    speaker: "Epictetus",
    round: 1,
    phase: "opening",
    target: null,
    section: "Round 1",
    label: null,
    quote: null,
    hidden: false,
    text: `Turn ${order}.`,
    model: "small",
    prompt: "",
    prompt_tokens: 0,
    cached_tokens: 0,
    output_tokens: 0,
    ...change,
  };
}

export function summary(status: Status, id = "s"): SessionSummary {
  return {
    id,
    kind: "encounter",
    title: "Should I go?",
    status,
    closed_because: null,
    paused_because: null,
    created_at: "2026-01-02T03:04:05+00:00",
    question: "Should I go?",
    about: null,
    format: "symposium",
    rounds: 3,
    seed: 1,
    seats: [],
  };
}

/** A reply that comes when the test says so. */
export function pending<T>() {
  let resolve!: (value: T) => void;
  let reject!: (reason: unknown) => void;
  const promise = new Promise<T>((...settle) => ([resolve, reject] = settle));
  return { promise, resolve, reject };
}
