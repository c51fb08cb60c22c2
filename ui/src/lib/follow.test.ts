import { expect, test } from "vitest";
import { afterPush, afterScroll } from "./follow";

test.each([
  ["text shrinks and grows between two scroll events", true, null, -30, 300, true],
  ["the same, long after the reader pushed down", true, "down", -30, 300, true],
  ["the reader drags the scrollbar up", true, "holding", -5, 5, false],
  ["a turn shortens under a resting pointer", true, "holding", -30, 0, true],
  ["the reader comes back near the end", false, "down", 80, 30, true],
  ["the reader drags back to the end", false, "holding", 80, 0, true],
  ["the reader moves down midway", false, "down", 80, 900, false],
  ["a jump lands near the end", false, null, 800, 10, false],
  ["a smooth scroll upward begins", false, "up", -1, 1, false],
] as const)("%s", (_, following, hand, moved, below, expected) => {
  expect(afterScroll(following, hand, moved, { above: 500, below })).toBe(expected);
});

test.each([
  ["up stops it at once", true, "up", 500, 0, false],
  ["up does nothing while all the text is in view", true, "up", 0, 0, true],
  ["down at the end takes it up again", false, "down", 500, 0, true],
  ["down midway does not", false, "down", 500, 900, false],
] as const)("a push %s", (_, following, push, above, below, expected) => {
  expect(afterPush(following, push, { above, below })).toBe(expected);
});
