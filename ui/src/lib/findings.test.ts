import { expect, test } from "vitest";
import { cutAt, filtered, findingsOf, piecesOf, standsFor, whyNoFindings } from "./findings";
import { finding, remark, remarked } from "./fixtures";
import { addRemarks } from "./transcript";
import type { Finding, Phase } from "./types";

const made = (order: number, phase: Phase) =>
  remark(order, "", { phase, detail: { type: "finding", ...finding(order) } });
const span = (start: number, end: number) => ({ file: "a.md", place: "", start, end, quote: "" });

test("recommendations take the place of the voices' findings", () => {
  const early = addRemarks([], [made(1, "finding"), remark(2, "Why?"), made(3, "finding")]);
  expect(findingsOf(early)).toMatchObject({
    findings: [{ number: 1 }, { number: 3 }],
    ranked: false,
  });
  const late = addRemarks(early, [made(4, "recommendation")]);
  expect(findingsOf(late)).toMatchObject({ findings: [{ number: 4 }], ranked: true });
});

test("what is set aside is no finding", () => {
  expect(findingsOf(addRemarks([], [made(1, "set_aside")])).findings).toEqual([]);
});

test.each([
  ["", "", [1, 2, 3]],
  ["Bo", "", [2, 3]],
  ["", "major", [1, 2]],
  ["Ada", "minor", []],
] as const)("the voice “%s” and the severity “%s” leave %j", (voice, severity, numbers) => {
  const all = [
    finding(1, { severity: "major" }),
    finding(2, { severity: "major", voices: ["Ada", "Bo"] }),
    finding(3, { voices: ["Bo"], agreed: ["Ada"] }),
  ];
  expect(filtered(all, { voice, severity }).map(({ number }) => number)).toEqual(numbers);
});

test("a merged finding stands for its duplicates", () => {
  const merged = finding(1, { merged: [3] });
  expect([1, 2, 3].map((number) => standsFor(merged, finding(number)))).toEqual([
    true,
    false,
    true,
  ]);
});

test("a span counts bytes, and the pieces add up to the text", () => {
  expect(cutAt("\uFEFFé😀 naïve 仁", span(10, 16))).toEqual(["\uFEFFé😀 ", "naïve", " 仁"]);
});

test.each([
  [1, 3],
  [0, 9],
  [2, 2],
])("bytes %i to %i of “éa” mark nothing", (start, end) => {
  expect(cutAt("éa", span(start, end))).toBeNull();
});

test.each<[string, Partial<Finding>, string | undefined]>([
  ["before it", { against: span(0, 3) }, "(£1) [£2] £3"],
  ["after it", { against: span(8, 11) }, "£1 [£2] (£3)"],
  ["across it", { against: span(6, 11) }, "£1 [£2] £3"],
  ["in another file", { against: { ...span(0, 3), file: "b.md" } }, "£1 [£2] £3"],
  ["in a source of the same name", { kind: "source", against: span(0, 3) }, "£1 [£2] £3"],
  ["alone in the file", { span: { ...span(4, 7), file: "b.md" }, against: span(0, 3) }, undefined],
])("a passage is marked with the other one %s", (_, change, shown) => {
  const found = finding(1, { kind: "contradiction", span: span(4, 7), ...change });
  const pieces = piecesOf({ name: "a.md", text: "£1 £2 £3" }, found)?.map(({ text, mark }) =>
    mark ? { passage: `[${text}]`, against: `(${text})` }[mark] : text,
  );
  expect(pieces?.join("")).toBe(shown);
});

test("a review that ended before its report does not clear the work", () => {
  const report = remarked(remark(1, "Summary", { phase: "report" }));
  expect(whyNoFindings(report)).toContain("no findings");
  expect(whyNoFindings([])).toContain("has not been checked");
});
