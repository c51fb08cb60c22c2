import type { Failure } from "./types";

// The platform itself rejects with plain strings, as when a command is not permitted.
function field(error: unknown, name: keyof Failure): unknown {
  return typeof error === "object" && error !== null ? Reflect.get(error, name) : undefined;
}

export function messageOf(error: unknown): string {
  const message = field(error, "message") ?? error;
  return typeof message === "string" ? message : "Something went wrong. Please try again.";
}

export function failureOf(error: unknown): Failure {
  const code = field(error, "code");
  return {
    code: typeof code === "string" ? (code as Failure["code"]) : "failed",
    message: messageOf(error),
  };
}

/** The user asked for this ending, so it is nothing to report. */
export function wasStopped(error: unknown): boolean {
  return field(error, "code") === "stopped";
}
