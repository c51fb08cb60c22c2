// The little markup that is honoured in a turn. Everything else, HTML included, stays text.

export interface Run {
  readonly kind: "text" | "link" | "strong" | "code";
  readonly text: string;
}

/** A link shows its whole address, so that its words cannot disguise where it leads. */
const MARKUP =
  /(?<link>https?:\/\/(?:[^\s<>"“”`*()[\]]|\([^\s<>"()]*\))+(?<![.,;:!?'’]))|(?<!\w)\*\*(?<strong>[^\s*][^*\n]*)\*\*|(?<!`)`(?<code>[^`\n]+)`/gu;

export function runsOf(text: string): Run[] {
  const runs: Run[] = [];
  let at = 0;
  for (const match of text.matchAll(MARKUP)) {
    const { link, strong, code } = match.groups ?? {};
    runs.push({ kind: "text", text: text.slice(at, match.index) });
    if (link) runs.push({ kind: "link", text: link });
    else if (strong) runs.push({ kind: "strong", text: strong });
    else if (code) runs.push({ kind: "code", text: code });
    at = match.index + match[0].length;
  }
  runs.push({ kind: "text", text: text.slice(at) });
  return runs.filter((run) => run.text !== "");
}
