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

export function failureOf(error: unknown): Failure {
  const [code, care] = [field(error, "code"), field(error, "care")];
  return {
    code: typeof code === "string" ? (code as Failure["code"]) : "failed",
    message: messageOf(error),
    care: typeof care === "string" ? care : undefined,
  };
}

/** The user asked for this ending, so it is nothing to report. */
export function wasStopped(error: unknown): boolean {
  return field(error, "code") === "stopped";
}
