import type { CitationView } from "./types";

export interface Piece {
  readonly text: string;
  readonly citation?: CitationView;
}

const OPENING_MARKS = ['"', "“", "„", "«", "‘", "'"];

/** The same words can stand bare elsewhere in the turn, so those after a quotation mark win. */
function find(pieces: Piece[], quote: string): { index: number; start: number } | undefined {
  for (const mark of [...OPENING_MARKS, ""]) {
    for (const [index, { text, citation }] of pieces.entries()) {
      const at = citation ? -1 : text.indexOf(mark + quote);
      if (at >= 0) return { index, start: at + mark.length };
    }
  }
}

/** Cuts `text` at its verified quotations. The pieces always add up to the whole text. */
export function markCitations(text: string, citations: readonly CitationView[]): Piece[] {
  const pieces: Piece[] = [{ text }];
  // Longest first, so that a short quotation cannot break up a long one that holds its words.
  for (const citation of [...citations].sort((a, b) => b.quote.length - a.quote.length)) {
    const { quote } = citation;
    const found = quote ? find(pieces, quote) : undefined;
    if (!found) continue;
    const whole = pieces[found.index]?.text ?? "";
    pieces.splice(
      found.index,
      1,
      { text: whole.slice(0, found.start) },
      { text: quote, citation },
      { text: whole.slice(found.start + quote.length) },
    );
  }
  return pieces.filter((piece) => piece.text !== "");
}
