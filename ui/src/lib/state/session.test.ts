import { expect, test } from "vitest";
import { finding, summary } from "../fixtures";
import { Session } from "./session.svelte";

const offering = (waiting_draft: string) => ({ ...summary("waiting"), waiting_draft });

test("corrections hold for the draft that they were made to", () => {
  const session = new Session(offering("1. Fast"));
  session.draft = "";
  session.summary = offering("1. Fast");
  expect(session.draft).toBe("");
  session.summary = offering("1. Safe");
  expect(session.draft).toBe("1. Safe");
});

test("a chosen finding opens its file, and lifts a filter that would hide it", () => {
  const { reading } = new Session(summary("complete"));
  reading.filter.voice = "Ada";
  reading.choose(finding(1, { span: { file: "b.md", place: "", start: 0, end: 1, quote: "B" } }));
  expect([reading.view, reading.file, reading.filter.voice]).toEqual(["findings", "b.md", "Ada"]);
  reading.choose(finding(2, { voices: ["Bo"] }));
  expect([reading.file, reading.filter.voice]).toEqual(["b.md", ""]);
});

test("typed words and a corrected draft are unsent until the session has them", async () => {
  const session = new Session(offering("1. Fast"));
  session.unsent = " \n";
  expect(session.hasUnsent).toBe(false);
  session.unsent = "And then?";
  expect(session.hasUnsent).toBe(true);
  await session.send(() => Promise.resolve());
  expect(session.hasUnsent).toBe(false);
  session.draft = "1. Safe";
  expect(session.hasUnsent).toBe(true);
  session.summary = summary("complete");
  expect(session.hasUnsent).toBe(false);
  session.untold.went = "Well";
  expect(session.hasUnsent).toBe(true);
});
