import type { Transcript } from "./transcript";
import type { Finding, Phase, Severity, Span, WorkFile } from "./types";

export const SEVERITIES: Severity[] = ["blocker", "major", "minor", "note"];

/** "" lets all through. */
export interface Filter {
  voice: string;
  severity: Severity | "";
}

/** The report's recommendations once there are any, and until then what the voices have found. */
export function findingsOf(transcript: Transcript): { findings: Finding[]; ranked: boolean } {
  const made = (phase: Phase) =>
    transcript.flatMap(({ place, detail }) =>
      detail?.type === "finding" && place.phase === phase ? [detail] : [],
    );
  const recommended = made("recommendation");
  const ranked = recommended.length > 0;
  return { findings: ranked ? recommended : made("finding"), ranked };
}

/** For a review that is over. Only one that got as far as its report has cleared the work. */
export function whyNoFindings(transcript: Transcript): string {
  return transcript.some(({ place }) => place.phase === "report")
    ? "The review has no findings."
    : "The review ended before its report, so the work has not been checked.";
}

export function filtered(findings: Finding[], { voice, severity }: Filter): Finding[] {
  return findings.filter(
    (finding) =>
      (voice === "" || finding.voices.includes(voice)) &&
      (severity === "" || finding.severity === severity),
  );
}

/** Whether `finding` is `other`, or has taken it in as a duplicate. */
export function standsFor(finding: Finding, other: Finding | null): boolean {
  return other !== null && [finding.number, ...finding.merged].includes(other.number);
}

/** The text before, in and after a span. Null if the span is no part of this text. */
export function cutAt(
  text: string,
  { start, end }: Pick<Span, "start" | "end">,
): [string, string, string] | null {
  // A span counts UTF-8 bytes, and a string UTF-16 units.
  const bytes = new TextEncoder().encode(text);
  if (start < 0 || start >= end || end > bytes.length) return null;
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const part = (from: number, to?: number) => decoder.decode(bytes.subarray(from, to));
  try {
    return [part(0, start), part(start, end), part(end)];
  } catch {
    return null;
  }
}

export interface Piece {
  text: string;
  mark?: "passage" | "against";
}

/** A file's text, cut to mark a finding's passage and the one that it contradicts, if that is there. */
export function piecesOf(file: WorkFile, { kind, span, against }: Finding): Piece[] | null {
  const cut = span?.file === file.name && cutAt(file.text, span);
  if (!span || !cut) return null;
  // A source can have the name of a file of the work.
  const other = kind === "contradiction" && against?.file === file.name ? against : null;
  const around = (text: string, from: number): Piece[] => {
    const parts = other && cutAt(text, { start: other.start - from, end: other.end - from });
    if (!parts) return [{ text }];
    return [{ text: parts[0] }, { text: parts[1], mark: "against" }, { text: parts[2] }];
  };
  return [...around(cut[0], 0), { text: cut[1], mark: "passage" }, ...around(cut[2], span.end)];
}
