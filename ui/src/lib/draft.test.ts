import { expect, test } from "vitest";
import { emptyDraft, fittingFormats, seatFor, seatHint, toggleSeat } from "./draft";
import type { DraftSeat } from "./draft";
import type { TalkKind } from "./kinds";
import { FORMATS } from "./fixtures";

const table = (size: number) => [..."abcde"].slice(0, size).map(seatFor);

test("a seat too many is refused, and a second click frees one", () => {
  const picked = [..."abcdb"].reduce<DraftSeat[]>((seats, id) => toggleSeat(seats, id, 3), []);
  expect(picked.map(({ persona }) => persona)).toEqual(["a", "c"]);
});

test("a dialogue's table is too large for an encounter", () => {
  expect(seatHint({ ...emptyDraft(), seats: table(5) })).toBe("There is room for 3. Unpick 2.");
});

test.each<[TalkKind, string, number, string[]]>([
  ["encounter", "moderate", 2, ["commentary", "socratic"]],
  ["encounter", "participate", 3, ["commentary", "trial"]],
  ["dialogue", "observe", 3, ["commentary", "trial"]],
  ["dialogue", "participate", 1, []],
  ["dialogue", "participate", 4, []],
  ["dialogue", "questioner", 2, []],
  ["motion", "participate", 2, []],
])("the formats for %s, %s, %i seats", (kind, role, size, names) => {
  const fitting = fittingFormats({ ...emptyDraft(), kind, role, seats: table(size) }, FORMATS);
  expect(fitting.map(({ name }) => name)).toEqual(names);
});
