import { expect, test } from "vitest";
import { remark, turn } from "./fixtures";
import { foldable, latest, RESULT_PHASES, topicOf } from "./outline";
import { addRemarks, appendText, finishTurns, sectionsOf, startTurn } from "./transcript";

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
  const transcript = appendText(startTurn(finished, turn(4)), "t4", text);
  expect(foldable(sectionsOf(transcript, RESULT_PHASES))).toEqual(["t1", "t3"]);
});

test("a run of turns on one topic has one heading", () => {
  const labels = ["Summary", "Issues", "Issues", null];
  const [section] = sectionsOf(
    finishTurns(
      [],
      labels.map((label, order) => turn(order, { label })),
    ),
  );
  expect(labels.map((_, index) => topicOf(section!, index))).toEqual([
    "Summary",
    "Issues",
    null,
    null,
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
