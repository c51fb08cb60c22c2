// What a design debate and a review share: a panel of seats that reads the user's files.
import type { Kind, RunOptions } from "./types";

export type PanelKind = "debate" | "review";

export function isPanel(kind: Kind): kind is PanelKind {
  return kind === "debate" || kind === "review";
}

export function withPaths(paths: string[], added: string[]): string[] {
  return [...new Set([...paths, ...added])];
}

/** A number is null while its field is empty, and is then left to the backend. */
export type Numbers = Record<(typeof NUMBERS)[number]["name"], number | null>;

export interface RunDraft extends Numbers {
  /** Null until the user picks one, so that a model installed later is used. */
  model: string | null;
  /** By seat. "" stands for the session's model. */
  seatModels: Record<string, string>;
  questions: boolean;
  out: string;
}

/** The backend takes these numbers in 32 bits. */
const LARGEST = 2 ** 32 - 1;

export const NUMBERS = [
  { name: "seed", label: "Seed", least: 0, hint: "The same seed gives the same words again." },
  { name: "turnTokens", label: "Turn length", least: 1, hint: "The most tokens in one turn." },
  { name: "context", label: "Context", least: 1, hint: "The most tokens that a seat can hold." },
] as const;

export function emptyRun(): RunDraft {
  return {
    model: null,
    seatModels: {},
    seed: null,
    turnTokens: null,
    context: null,
    questions: true,
    out: "",
  };
}

/** Whether all is as it began, the session's model aside. */
export function isUsual(run: RunDraft): boolean {
  return JSON.stringify({ ...run, model: null }) === JSON.stringify(emptyRun());
}

/** A request, or what the user must do before there can be one. */
export type Readiness<Request> =
  { request: Request; lack?: undefined } | { request: null; lack: string };

export const NO_MODEL = "The seats need a model. Get one under “Models”.";

/** What to tell the user about a number that is out of range, if it is. */
export function faultInNumber(label: string, least: number, value: number | null): string | null {
  if (value === null || (Number.isInteger(value) && value >= least && value <= LARGEST))
    return null;
  return `Under “More options”, set “${label}” to a whole number from ${least} to ${LARGEST.toLocaleString()}, or leave it empty.`;
}

export function toNumbers(
  numbers: Numbers,
): Readiness<Pick<RunOptions, "seed" | "turn_tokens" | "context">> {
  for (const { name, label, least } of NUMBERS) {
    const lack = faultInNumber(label, least, numbers[name]);
    if (lack) return { request: null, lack };
  }
  const { seed, turnTokens, context } = numbers;
  return {
    request: {
      seed: seed ?? undefined,
      turn_tokens: turnTokens ?? undefined,
      context: context ?? undefined,
    },
  };
}

export function toRunOptions(run: RunDraft, usualModel: string | undefined): Readiness<RunOptions> {
  const model = run.model ?? usualModel;
  if (model === undefined) return { request: null, lack: NO_MODEL };
  const numbers = toNumbers(run);
  if (!numbers.request) return numbers;
  const own = Object.entries(run.seatModels).filter(([, chosen]) => chosen !== "");
  return {
    request: {
      model,
      seat_models: own.length > 0 ? Object.fromEntries(own) : undefined,
      ...numbers.request,
      questions: run.questions,
      out: run.out || undefined,
    },
  };
}
