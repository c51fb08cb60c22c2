import { expect, test } from "vitest";
import { turn } from "./fixtures";
import { appendText, finishTurns, sectionsOf, startTurn, type Transcript } from "./transcript";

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
