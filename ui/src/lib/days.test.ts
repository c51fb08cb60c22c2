import { expect, test } from "vitest";
import { dayIn, nameOfDay } from "./days";

test("a day is counted on the local calendar, at any hour", () => {
  for (const hour of [0, 23]) expect(dayIn(7, new Date(2027, 11, 28, hour))).toBe("2028-01-04");
  expect(nameOfDay("2027-03-01")).toMatch(/\b1\b/);
});
