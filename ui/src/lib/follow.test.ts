import { expect, test } from "vitest";
import { shouldFollow } from "./follow";

test.each([
  ["text grows under a follower", true, 0, 300, true],
  ["text grows under a reader further up", false, 0, 20, false],
  ["the reader nudges up", true, -5, 5, false],
  ["a finished turn shortens the text", true, -30, 0, true],
  ["the reader comes back near the end", false, 80, 30, true],
  ["the reader moves down midway", false, 80, 900, false],
])("%s", (_, following, moved, gap, expected) => {
  expect(shouldFollow(following, moved, gap)).toBe(expected);
});
