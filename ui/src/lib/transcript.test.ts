import { expect, test } from "vitest";
import { remark, turn } from "./fixtures";
import {
  addRemarks,
  appendText,
  dropTurn,
  finishTurns,
  linksTo,
  sectionsOf,
  startTurn,
  type Transcript,
} from "./transcript";

const texts = (transcript: Transcript) => transcript.map(({ text }) => text);

test("turns stream side by side, in reading order", () => {
  let turns = startTurn(startTurn([], turn(2)), turn(1));
  turns = appendText(appendText(appendText(turns, "t2", "Go"), "t1", "Stay"), "t2", " now");
  expect(texts(turns)).toEqual(["Stay", "Go now"]);
});

test("the finished text replaces the streamed one, and late events leave it untouched", () => {
  const finished = finishTurns(appendText(startTurn([], turn(1)), "t1", "Turn 1. And"), [turn(1)]);
  expect(texts(finished)).toEqual(["Turn 1."]);
  expect(appendText(startTurn(finished, turn(1)), "t1", "late")[0]).toBe(finished[0]);
});

test("hidden turns never appear", () => {
  const hidden = turn(1, { hidden: true });
  expect(finishTurns(appendText(startTurn([], hidden), "t1", "x"), [hidden])).toEqual([]);
});

test("only consecutive turns share a section", () => {
  const titles = ["A", "A", "B", "A", "Insights for the User"];
  const sections = sectionsOf(
    finishTurns(
      [],
      titles.map((section, order) => turn(order, { section })),
    ),
  );
  expect(sections.map(({ turns }) => turns.length)).toEqual([2, 1, 1, 1]);
  expect(sections.map(({ isResult }) => isResult)).toEqual([false, false, false, true]);
  expect(new Set(sections.map(({ key }) => key)).size).toBe(4);
});

test("a turn that is rejected or dropped takes its live words with it", () => {
  const live = appendText(startTurn(finishTurns([], [turn(1)]), turn(2)), "t2", "Again");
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
