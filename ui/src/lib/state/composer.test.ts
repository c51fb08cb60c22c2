import { expect, test } from "vitest";
import { seatFor, seatsOf } from "../draft";
import { backendWith, finding, persona, remark, remarked, summary } from "../fixtures";
import { Composer } from "./composer.svelte";
import { Session } from "./session.svelte";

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

test("a second draft keeps the form's work, and dismissals only for the same review", () => {
  const composer = new Composer(backend);
  const first = new Session(summary("complete", "first"));
  const detail = { type: "finding" as const, ...finding(3) };
  first.transcript = remarked(remark(1, "", { phase: "recommendation", detail }));
  composer.review.work = ["/a.md"];
  composer.reviewAgain(first);
  composer.review.earlier?.dismissed.push(3);
  composer.reviewAgain(first);
  expect(composer.kind).toBe("review");
  expect(composer.review).toMatchObject({
    work: ["/a.md"],
    earlier: { id: "first", recommendations: [{ number: 3 }], dismissed: [3] },
  });
  composer.reviewAgain(new Session(summary("complete", "other")));
  expect(composer.review.earlier).toMatchObject({
    id: "other",
    recommendations: [],
    dismissed: [],
  });
});

test("leave to send notes to a server does not outlast the draft", () => {
  const composer = new Composer(backend);
  composer.draft.notesGoTo = ["attic"];
  composer.clear();
  expect(composer.draft.notesGoTo).toEqual([]);
});

test("words are unsent in a form that is not on show too", () => {
  const composer = new Composer(backend);
  expect(composer.hasUnsent).toBe(false);
  composer.draft.question = "Move?";
  composer.kind = "review";
  expect(composer.hasUnsent).toBe(true);
  composer.clear();
  expect(composer.hasUnsent).toBe(false);
  composer.design.problem = "A shop";
  expect(composer.hasUnsent).toBe(true);
});
