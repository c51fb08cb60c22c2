import { expect, test } from "vitest";
import { emptyDraft, seatFor, type Draft } from "./draft";
import { FORMATS } from "./fixtures";
import { toRequest } from "./request";
import type { ModelView } from "./types";

const seats = [{ persona: "a", model: "/m.gguf" }, seatFor("b")];
const filled: Draft = {
  ...emptyDraft(),
  question: " Go? ",
  about: "My father is ill.",
  sources: ["/notes"],
  seats,
  period: { persona: "a", tag: "Late" },
  format: "socratic",
  passage: "Know thyself.",
};
const MODELS = [
  { name: "small", origin: "catalogue", place: null },
  { name: "big@attic", origin: "server", place: "attic" },
  { name: "big@office", origin: "server", place: "office" },
] as ModelView[];
const request = (change: Partial<Draft>) =>
  toRequest({ ...filled, ...change }, "small", FORMATS, MODELS);

test("an encounter asks first, and a seat's own model is for that seat alone", () => {
  expect(request({ about: " " })).toEqual({
    kind: "encounter",
    question: "Go?",
    questions: true,
    passage: "Know thyself.",
    seats: [seats[0], { persona: "b", model: "small" }],
    model: "small",
    format: "socratic",
    rounds: 3,
    remember: true,
  });
});

test("an encounter can be told not to ask", () => {
  expect(request({ askFirst: false }).questions).toBeUndefined();
});

test("a format that no longer fits is left to Conclave", () => {
  expect(request({ format: "trial" }).format).toBeUndefined();
});

test("a motion sends its sides and sources, and nothing typed for another kind", () => {
  const advocate = { persona: "advocate", model: "small" };
  expect(request({ kind: "motion" })).toEqual({
    kind: "motion",
    question: "Go?",
    sources: ["/notes"],
    seats: [advocate, advocate],
    model: "small",
    rounds: 3,
    remember: true,
  });
  const sides = { ...filled.sides, against: seatFor("b"), judge: seatFor("c") };
  expect(request({ kind: "motion", sides }).seats.map(({ persona }) => persona)).toEqual([
    "advocate",
    "b",
    "c",
  ]);
});

test.each([
  ["a", "spirit", "Late"],
  ["b", "spirit", undefined],
  ["ab", undefined, undefined],
])("a dialogue with %s has the mode %s and the period %s", (ids, mode, period) => {
  const sent = request({ kind: "dialogue", seats: [...ids].map(seatFor) });
  expect([sent.role, sent.persona_mode, sent.period]).toEqual(["participate", mode, period]);
});

test("a seat without a model is refused", () => {
  expect(() => toRequest(filled, undefined, FORMATS, MODELS)).toThrow("need a model");
});

test.each([null, 0, 1.5, 13])("%s rounds are refused", (rounds) => {
  expect(() => request({ rounds })).toThrow("from 1 to 12");
});

test.each<[string, Partial<Draft>, true | undefined]>([
  ["go to the server that was allowed", {}, true],
  ["stay unless they are allowed", { notesGoTo: [] }, undefined],
  ["stay when memory is off", { remember: false }, undefined],
  ["stay when no seat is on a server", { model: "small" }, undefined],
  ["stay when the server is another", { model: "big@office" }, undefined],
  [
    "stay when a second server joins",
    { seats: [{ persona: "a", model: "big@office" }, seatFor("b")] },
    undefined,
  ],
])("notes %s", (_, change, shared) => {
  const sent = request({ model: "big@attic", notesGoTo: ["attic"], ...change });
  expect(sent.share_memory).toBe(shared);
});
