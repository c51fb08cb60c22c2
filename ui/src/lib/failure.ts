import { capitalized } from "./format";
import type { Failure } from "./types";

// The platform itself rejects with plain strings, as when a command is not permitted.
function field(error: unknown, name: keyof Failure): unknown {
  return typeof error === "object" && error !== null ? Reflect.get(error, name) : undefined;
}

/** For what cannot be a refusal of the user's words. That needs `failureOf`, and an `ErrorNote`. */
export function messageOf(error: unknown): string {
  const message = field(error, "message") ?? error;
  return typeof message === "string" ? message : "Something went wrong. Please try again.";
}

/** A failure's message is worded to follow "conclave: ". A path or a name at either end is left alone. */
export function asSentences(message: string): string {
  return message.replace(/^\p{Ll}+(?=,? )/gmu, capitalized).replace(/ [\p{L}\d]+$/gmu, "$&.");
}

export function failureOf(error: unknown): Failure {
  const [code, care] = [field(error, "code"), field(error, "care")];
  return {
    code: typeof code === "string" ? (code as Failure["code"]) : "failed",
    message: messageOf(error),
    care: typeof care === "string" ? care : undefined,
    remedy: field(error, "remedy") as Failure["remedy"],
  };
}

/** Does the work for every item, whatever becomes of the others, and then throws all that failed. */
export async function forEvery<T>(items: T[], work: (item: T) => Promise<unknown>): Promise<void> {
  const faults: string[] = [];
  for (const item of items) await work(item).catch((error) => faults.push(messageOf(error)));
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

/** The user asked for this ending, so it is nothing to report. */
export function wasStopped(error: unknown): boolean {
  return field(error, "code") === "stopped";
}
