import { expect, test } from "vitest";
import { emptyDraft, toggleSeat, toRequest, type DraftSeat } from "./draft";

const seats = [
  { persona: "a", model: "/m.gguf" },
  { persona: "b", model: null },
];

test("a fourth seat is refused, and a second click frees one", () => {
  const picked = ["a", "b", "c", "d", "b"].reduce<DraftSeat[]>(toggleSeat, []);
  expect(picked.map(({ persona }) => persona)).toEqual(["a", "c"]);
});

test("the moderator takes the first seat's model", () => {
  expect(toRequest({ question: " Go? ", about: " ", seats, rounds: 3 }, "small")).toEqual({
    question: "Go?",
    seats: [seats[0], { persona: "b", model: "small" }],
    model: "/m.gguf",
    rounds: 3,
  });
});

test("a seat without a model is refused", () => {
  expect(() => toRequest({ ...emptyDraft(), seats }, undefined)).toThrow("need a model");
});

test.each([null, 0, 1.5, 13])("%s rounds are refused", (rounds) => {
  expect(() => toRequest({ ...emptyDraft(), rounds }, "small")).toThrow("from 1 to 12");
});
