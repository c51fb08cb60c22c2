import type { CastFile } from "./types";

/** Unsaved edits are kept as text. Null if there are none, or if they cannot be read. */
export function parseFiles(kept: string | undefined): CastFile[] | null {
  try {
    const files = JSON.parse(kept ?? "") as Record<keyof CastFile, unknown>[];
    const sound = files.every(
      ({ name, text }) => typeof name === "string" && typeof text === "string",
    );
    return sound ? (files as CastFile[]) : null;
  } catch {
    return null;
  }
}

export function sameFiles(some: CastFile[], others: CastFile[]): boolean {
  return (
    some.length === others.length &&
    some.every(({ name, text }) => others.some((file) => file.name === name && file.text === text))
  );
}

/** The name that a new file gets. Throws if it can have none. */
export function newFileName(typed: string, files: CastFile[]): string {
  const stem = typed.trim().replace(/\.md$/i, "");
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(stem)) {
    throw new Error("Name the file with letters, digits, - and _, such as editor.md.");
  }
  const name = `${stem}.md`;
  // Some file systems do not tell capitals from small letters.
  if (files.some((file) => file.name.toLowerCase() === name.toLowerCase())) {
    throw new Error(`This cast has a file called ${name} already.`);
  }
  return name;
}
