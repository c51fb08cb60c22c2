import type { CastFile } from "./types";

/** An editor holds a cast's files as one text, which is the same whatever their order. */
export function textOf(files: CastFile[]): string {
  const sorted = [...files].sort((a, b) => (a.name < b.name ? -1 : 1));
  return JSON.stringify(sorted.map(({ name, text }) => ({ name, text })));
}

/** None, if the text cannot be read. */
export function filesIn(kept: string): CastFile[] {
  try {
    const files = JSON.parse(kept) as Record<keyof CastFile, unknown>[];
    const sound = files.every(
      ({ name, text }) => typeof name === "string" && typeof text === "string",
    );
    return sound ? (files as CastFile[]) : [];
  } catch {
    return [];
  }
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
