import { expect, test } from "vitest";
import { remark, remarked, spoken, turn } from "./fixtures";
import { foldable, latest, resultOf, rowsOf, sectionOf, topicOf, withdrawn } from "./outline";
import { addRemarks, sectionsOf, startTurn, type Section } from "./transcript";
import type { Kind, Phase, Section as SectionType, Stage } from "./types";

test("only long, finished turns outside the result are folded", () => {
  const text = "word ".repeat(200);
  const finished = spoken(
    turn(1, { text }),
    turn(2),
    turn(3, { text: "- a point\n".repeat(12) }),
    turn(5, { text, section: "The design", section_type: "synthesis" }),
  );
  const transcript = startTurn(finished, turn(4, { text }));
  expect(foldable(sectionsOf(transcript, ["synthesis"]))).toEqual(["t1", "t3"]);
});

test("a run of turns on one topic has one heading", () => {
  const labels = ["Summary", "Issues", "Issues", null];
  const turns = labels.map((label, order) => turn(order, { label }));
  const [section] = sectionsOf(spoken(...turns), []);
  const topics = labels.map((_, index) => topicOf(section!, index));
  expect(topics).toEqual(["Summary", "Issues", null, null]);
});

const said = (order: number, phase: Phase, section_type: SectionType) =>
  remark(order, `${phase} ${order}`, {
    phase,
    section: `Heading of ${section_type}`,
    section_type,
  });
const turnsOf = (sections: Section[]) => sections.flatMap(({ turns }) => turns);
const textsOf = (sections: Section[]) => turnsOf(sections).map(({ text }) => text);

test("the result opens with the last verdict, then its sections as asked", () => {
  const transcript = remarked(
    said(2, "verdict", "round"),
    said(3, "verdict", "round"),
    said(4, "summary", "summary"),
    said(5, "insight", "insights"),
  );
  const types: SectionType[] = ["insights", "summary"];
  const result = resultOf(sectionsOf(transcript, types), types, "encounter");
  expect(textsOf(result)).toEqual(["verdict 3", "insight 5", "summary 4"]);
  expect(turnsOf(result)[0]?.place).toMatchObject({ key: "r3.first", rests_on: ["r3"] });
});

test.each<[Kind, string[]]>([
  ["encounter", ["care 2", "next_step 3"]],
  ["dialogue", ["care 2", "next_step 3"]],
  ["motion", ["care 2", "next_step 3"]],
  ["debate", ["care 2", "verdict 1", "next_step 3"]],
])("after the note of care, the result of a %s is %j", (kind, expected) => {
  const remarks = [said(1, "verdict", "round"), said(2, "care", "care")];
  const sections = sectionsOf(remarked(...remarks, said(3, "next_step", "insights")), ["insights"]);
  expect(textsOf(resultOf(sections, ["insights"], kind))).toEqual(expected);
});

test("a result from before the note of care goes back into the transcript", () => {
  const remarks = [said(1, "verdict", "result"), said(2, "result", "result")];
  const transcript = remarked(...remarks, said(3, "care", "afterwards"));
  const sections = withdrawn(sectionsOf(transcript, ["result"]), "motion");
  expect(textsOf(resultOf(sections, ["result"], "motion"))).toEqual(["care 3"]);
  expect(sections.map(({ isResult }) => isResult)).toEqual([false, false]);
});

test("a stored motion that went on after the note of care keeps its verdict", () => {
  const transcript = remarked(said(1, "care", "beginning"), said(2, "verdict", "result"));
  const sections = withdrawn(sectionsOf(transcript, ["result"]), "motion");
  expect(textsOf(resultOf(sections, ["result"], "motion"))).toEqual(["care 1", "verdict 2"]);
});

test("a stage leads to its own first section", () => {
  const transcript = spoken(
    turn(1, { section: "A", section_type: "proposals", round: 10 }),
    turn(2, { section: "B", section_type: "proposals" }),
    turn(3, { section: "C", section_type: "verdict" }),
  );
  const start = (round: number | null, ...sections: SectionType[]) =>
    sectionOf({ round, sections } as Stage, sectionsOf(transcript, []))?.title;
  expect(start(1, "proposals", "verdict")).toBe("B");
  expect(start(2, "proposals", "verdict")).toBeUndefined();
  expect(start(null, "verdict")).toBe("C");
});

test("turns that were spoken together share a row, with a lane for each seat", () => {
  const seats = { 1: "a", 3: "b", 4: "b", 5: "a", 6: "b", 7: "moderator" };
  const turns = Object.entries(seats).map(([order, seat]) => turn(Number(order), { seat }));
  const transcript = addRemarks(spoken(...turns), [remark(2, "R1", { seat: "a" })]);
  const rows = rowsOf([...transcript], (key) => key.startsWith("t") && key !== "t7");
  expect(rows.map((row) => row.map((lane) => lane.map(({ place }) => place.key).join()))).toEqual([
    ["t1,r2", "t3,t4"],
    ["t5", "t6"],
    ["t7"],
  ]);
});

test("corrected requirements replace the first ones", () => {
  const listed = (order: number, text: string) =>
    remark(order, text, {
      detail: { type: "requirements", items: [{ number: 1, text, major: true, suggested: false }] },
    });
  const transcript = remarked(listed(1, "Fast"), listed(2, "Safe"), remark(3, "Go on"));
  expect(latest(transcript, "requirements")?.items[0]?.text).toBe("Safe");
  expect(latest(transcript, "verdict")).toBeUndefined();
});
