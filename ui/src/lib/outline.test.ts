import { expect, test } from "vitest";
import { remark, turn } from "./fixtures";
import { foldable, latest, resultOf, rowsOf, sectionOf, topicOf, withdrawn } from "./outline";
import { addRemarks, finishTurns, sectionsOf, startTurn } from "./transcript";

test("only long, finished turns outside the result are folded", () => {
  const text = "word ".repeat(200);
  const finished = finishTurns(
    [],
    [
      turn(1, { text }),
      turn(2),
      turn(3, { text: "- a point\n".repeat(12) }),
      turn(5, { text, section: "The design", phase: "synthesis" }),
    ],
  );
  const transcript = startTurn(finished, turn(4, { text }));
  expect(foldable(sectionsOf(transcript, ["The design"]))).toEqual(["t1", "t3"]);
});

test("a run of turns on one topic has one heading", () => {
  const labels = ["Summary", "Issues", "Issues", null];
  const [section] = sectionsOf(
    finishTurns(
      [],
      labels.map((label, order) => turn(order, { label })),
    ),
    [],
  );
  expect(labels.map((_, index) => topicOf(section!, index))).toEqual([
    "Summary",
    "Issues",
    null,
    null,
  ]);
});

const said = (order: number, phase: string, section: string) =>
  remark(order, `${phase} ${order}`, { phase, section });

test("the result opens with the last verdict, then its sections as asked", () => {
  const transcript = addRemarks(
    [],
    [
      said(2, "verdict", "Round 1"),
      said(3, "verdict", "Round 2"),
      said(4, "summary", "Summary"),
      said(5, "insight", "Insights"),
    ],
  );
  const titles = ["Insights", "Summary"];
  const turns = resultOf(sectionsOf(transcript, titles), titles, "encounter").flatMap(
    ({ turns }) => turns,
  );
  expect(turns.map(({ text }) => text)).toEqual(["verdict 3", "insight 5", "summary 4"]);
  expect(turns[0]?.place).toMatchObject({ key: "r3.first", rests_on: ["r3"] });
});

test.each([
  ["encounter", ["care 2", "next_step 3"]],
  ["dialogue", ["care 2", "next_step 3"]],
  ["motion", ["care 2", "next_step 3"]],
  ["debate", ["care 2", "verdict 1", "next_step 3"]],
])("after the note of care, the result of a %s is %j", (kind, expected) => {
  const transcript = addRemarks(
    [],
    [
      said(1, "verdict", "Round 1"),
      said(2, "care", "What matters now"),
      said(3, "next_step", "Insights"),
    ],
  );
  const result = resultOf(sectionsOf(transcript, ["Insights"]), ["Insights"], kind);
  expect(result.flatMap(({ turns }) => turns).map(({ text }) => text)).toEqual(expected);
});

test("a result from before the note of care goes back into the transcript", () => {
  const remarks = [said(1, "verdict", "Result"), said(2, "point", "Result")];
  const transcript = addRemarks([], [...remarks, said(3, "care", "Afterwards")]);
  const sections = withdrawn(sectionsOf(transcript, ["Result"]), "motion");
  const result = resultOf(sections, ["Result"], "motion");
  expect(result.flatMap(({ turns }) => turns).map(({ text }) => text)).toEqual(["care 3"]);
  expect(sections.map(({ isResult }) => isResult)).toEqual([false, false]);
});

test("a stored motion that went on after the note of care keeps its verdict", () => {
  const remarks = [said(1, "care", "Before we begin"), said(2, "verdict", "Result")];
  const sections = withdrawn(sectionsOf(addRemarks([], remarks), ["Result"]), "motion");
  const turns = resultOf(sections, ["Result"], "motion").flatMap(({ turns }) => turns);
  expect(turns.map(({ text }) => text)).toEqual(["care 1", "verdict 2"]);
});

test("a stage leads to its own first section", () => {
  const titles = ["Round 10: proposals", "Round 1: proposals", "Round 1: verdict"];
  const turns = titles.map((section, order) => turn(order, { section }));
  const sections = sectionsOf(finishTurns([], turns), []);
  expect(sectionOf({ title: "Round 1" }, sections)?.title).toBe("Round 1: proposals");
  expect(sectionOf({ title: "Round 2" }, sections)).toBeUndefined();
});

test("turns that were spoken together share a row, with a lane for each seat", () => {
  const seats = { 1: "a", 3: "b", 4: "b", 5: "a", 6: "b", 7: "moderator" };
  const turns = Object.entries(seats).map(([order, seat]) => turn(Number(order), { seat }));
  const transcript = addRemarks(finishTurns([], turns), [remark(2, "R1", { seat: "a" })]);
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
      detail: { type: "requirements", items: [{ number: 1, text, major: true }] },
    });
  const transcript = addRemarks([], [listed(1, "Fast"), listed(2, "Safe"), remark(3, "Go on")]);
  expect(latest(transcript, "requirements")?.items[0]?.text).toBe("Safe");
  expect(latest(transcript, "verdict")).toBeUndefined();
});
