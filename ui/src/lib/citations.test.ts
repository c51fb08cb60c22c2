import { expect, test } from "vitest";
import { markCitations } from "./citations";

test.each([
  ["No quotation.", [], "No quotation."],
  ["Be still, I say: “Be still”.", ["Be still"], "Be still, I say: “[Be still]”."],
  ['"go on" and "go"', ["go", "go on"], '"[go on]" and "[go]"'],
  ['"go", "go"', ["go", "go"], '"[go]", "[go]"'],
  ["「a (b)*」", ["a (b)*"], "「[a (b)*]」"],
  ["Nothing here.", ["absent", ""], "Nothing here."],
])("%s", (text, quotes, expected) => {
  const citations = quotes.map((quote) => ({ persona: "p", quote, title: "T", line: 1 }));
  const pieces = markCitations(text, citations);
  expect(pieces.map(({ text, citation }) => (citation ? `[${text}]` : text)).join("")).toBe(
    expected,
  );
});
