import { expect, test } from "vitest";
import { remark, spoken, turn } from "./fixtures";
import { addRemarks, dropTurn, finishTurns, linksTo, sectionsOf, startTurn } from "./transcript";
import type { Transcript } from "./transcript";

const texts = (transcript: Transcript) => transcript.map(({ text }) => text);

test("turns stand in reading order, whichever starts first", () => {
  const turns = startTurn(startTurn([], turn(2)), turn(1));
  expect(turns.map(({ place }) => place.key)).toEqual(["t1", "t2"]);
});

test("late events leave a finished turn untouched", () => {
  const finished = finishTurns(startTurn([], turn(1)), [turn(1)]);
  expect(texts(finished)).toEqual(["Turn 1."]);
  expect(startTurn(finished, turn(1))[0]).toBe(finished[0]);
});

test("hidden turns never appear", () => {
  const hidden = turn(1, { hidden: true });
  expect(finishTurns(startTurn([], hidden), [hidden])).toEqual([]);
});

test("only consecutive turns share a section", () => {
  const turns = [..."AABA"].map((section, order) => turn(order, { section }));
  const result = turn(4, { section: "C", section_type: "insights" });
  const sections = sectionsOf(spoken(...turns, result), ["insights"]);
  expect(sections.map(({ turns }) => turns.length)).toEqual([2, 1, 1, 1]);
  expect(sections.map(({ isResult }) => isResult)).toEqual([false, false, false, true]);
  expect(new Set(sections.map(({ key }) => key)).size).toBe(4);
});

test("a turn that is rejected or dropped leaves no trace", () => {
  const live = startTurn(finishTurns([], [turn(1)]), turn(2));
  expect(texts(finishTurns(live, [turn(2, { hidden: true })]))).toEqual(["Turn 1."]);
  expect(texts(dropTurn(dropTurn(live, "t2"), "t1"))).toEqual(["Turn 1."]);
});

test("a remark stands among the turns, once", () => {
  const said = [remark(2, "Why?")];
  const turns = addRemarks(addRemarks(finishTurns([], [turn(1), turn(3)]), said), said);
  expect(texts(turns)).toEqual(["Turn 1.", "Why?", "Turn 3."]);
});

test("links skip what cannot be read, and tell one speaker's turns apart", () => {
  const turns = finishTurns([], [turn(1), turn(2), turn(3, { hidden: true })]);
  expect(linksTo(turns, ["t3", "t2", "t1", "t1"])).toEqual([
    { key: "t1", name: "Epictetus, Round 1" },
    { key: "t2", name: "Epictetus, Round 1 (2)" },
  ]);
});
