import { expect, test } from "vitest";
import type { Backend } from "../backend";
import { seatsOf } from "../draft";
import { persona } from "../fixtures";
import { Composer } from "./composer.svelte";

const backend: Partial<Backend> = {
  intake: (question) =>
    Promise.resolve({ care: null, anchored: true, questions: [`Why ${question}?`], suggested: [] }),
};

test("an answered question outlasts a change of intake, but not the draft", async () => {
  const composer = new Composer(backend as Backend);
  composer.draft.answers["Why go?"] = "For work.";
  composer.draft.question = "stay";
  await composer.intake.load();
  expect(composer.questions).toEqual(["Why stay?", "Why go?"]);
  composer.clear();
  await expect.poll(() => composer.questions).toEqual([]);
});

test("a persona that is gone or unreadable leaves its seat", () => {
  const composer = new Composer(backend as Backend);
  const seated = () => seatsOf(composer.draft).map((seat) => seat.persona);
  composer.seat([persona("a"), persona("b"), persona("c")]);
  composer.draft.sides.for.persona = "a";
  composer.draft.sides.against.persona = "b";
  composer.draft.sides.judge.persona = "c";
  composer.unseatMissing([persona("a"), persona("b", { problem: "line 1" })]);
  expect(seated()).toEqual(["a"]);
  composer.draft.kind = "motion";
  expect(seated()).toEqual(["a", "advocate"]);
});

test("dropped files go to the form on show, once each", () => {
  const composer = new Composer(backend as Backend);
  expect(composer.takeDropped(["/a"])).toBe(false);
  composer.kind = "debate";
  composer.takeDropped(["/b"]);
  expect(composer.takeDropped(["/b", "/c"])).toBe(true);
  composer.kind = "review";
  composer.takeDropped(["/d"]);
  expect([composer.design.sources, composer.review.work]).toEqual([["/b", "/c"], ["/d"]]);
  composer.kind = "motion";
  expect([composer.kind, composer.draft.kind]).toEqual(["motion", "motion"]);
});
