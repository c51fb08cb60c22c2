import { expect, test } from "vitest";
import { seatFor, seatsOf } from "../draft";
import { backendWith, persona } from "../fixtures";
import { Composer } from "./composer.svelte";

const backend = backendWith({
  intake: (question) =>
    Promise.resolve({
      care: null,
      anchored: true,
      suggested: [...question].map((id) => persona(id)),
    }),
});

test("a persona that is gone or unreadable leaves its seat", () => {
  const composer = new Composer(backend);
  const seated = () => seatsOf(composer.draft).map((seat) => seat.persona);
  composer.pick([..."abc"].map(seatFor));
  composer.draft.sides.for.persona = "a";
  composer.draft.sides.against.persona = "b";
  composer.draft.sides.judge.persona = "c";
  composer.unseatMissing([persona("a"), persona("b", { problem: "line 1" })]);
  expect(seated()).toEqual(["a"]);
  composer.draft.kind = "motion";
  expect(seated()).toEqual(["a", "advocate"]);
});

test("the seats follow the suggestions until the user picks", async () => {
  const composer = new Composer(backend);
  const seated = () => composer.draft.seats.map((seat) => seat.persona).join("");
  const write = (question: string) => {
    composer.draft.question = question;
    return composer.consult();
  };
  await write("abc");
  expect(seated()).toBe("abc");
  composer.kind = "dialogue";
  expect(seated()).toBe("a");
  composer.kind = "encounter";
  composer.pick([..."xy"].map(seatFor));
  await write("def");
  expect(seated()).toBe("xy");
  composer.unpick();
  expect(seated()).toBe("def");
});

test("each form keeps its own model", () => {
  const composer = new Composer(backend);
  composer.model = "small";
  composer.kind = "review";
  composer.model = "large";
  expect([composer.draft.model, composer.design.run.model, composer.review.run.model]).toEqual([
    "small",
    null,
    "large",
  ]);
});

test("leave to send notes to a server does not outlast the draft", () => {
  const composer = new Composer(backend);
  composer.draft.notesGoTo = ["attic"];
  composer.clear();
  expect(composer.draft.notesGoTo).toEqual([]);
});
