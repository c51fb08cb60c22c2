import { expect, test } from "vitest";
import {
  castOf,
  chooseCast,
  emptyReview,
  tickVoice,
  toReviewRequest,
  type ReviewDraft,
} from "./review";
import type { CastView } from "./types";

const voice = (id: string) => ({ id, name: id, role: "", adversary: id === "cy" });

function cast(id: string, problem: string | null = null): CastView {
  return { id, title: id, voices: ["ada", "bo", "cy"].map(voice), built_in: false, problem };
}

const casts = [cast("paper"), cast("software"), cast("torn", "line 1")];
const ready = (change: Partial<ReviewDraft>) =>
  toReviewRequest({ ...emptyReview(), work: ["/a.md"], ...change }, "small", casts);

test.each([
  ["", "software"],
  ["paper", "paper"],
  ["torn", "software"],
  ["removed", "software"],
  ["/folder", "/folder"],
])("with “%s” chosen, the cast is %s", (chosen, used) => {
  expect(castOf({ ...emptyReview(), cast: chosen, castFolder: "/folder" }, casts)).toBe(used);
});

test("an adversary is added only to the cast that it was offered for", () => {
  expect(ready({ cast: "paper", adversaryFor: "paper" }).request?.add_adversary).toBe(true);
  expect(ready({ cast: "software", adversaryFor: "paper" }).request?.add_adversary).toBe(false);
});

test("sources alone are nothing to review", () => {
  expect(ready({ work: [], sources: ["/b.md"] }).lack).toContain("Add the work");
});

function without(...ids: string[]): ReviewDraft {
  const draft = { ...emptyReview(), work: ["/a.md"] };
  for (const id of ids) tickVoice(draft, cast("software"), voice(id), false);
  return draft;
}

test("voices are named only if some are left out, and two must stay", () => {
  expect(ready(without()).request).not.toHaveProperty("voices");
  expect(ready(without("gone")).request).not.toHaveProperty("voices");
  expect(ready(without("bo")).request?.voices).toEqual(["ada", "cy"]);
  expect(ready(without("ada", "bo")).lack).toContain("at least two");
});

test("another cast has all its voices, and so has the first on coming back", () => {
  const draft = without("bo");
  expect(ready({ ...draft, cast: "paper" }).request).not.toHaveProperty("voices");
  chooseCast(draft, "software");
  expect(ready(draft).request?.voices).toEqual(["ada", "cy"]);
  chooseCast(draft, "paper");
  chooseCast(draft, "software");
  expect(ready(draft).request).not.toHaveProperty("voices");
});

test("no adversary is added once the cast's own is ticked again", () => {
  const draft = { ...without("cy"), adversaryFor: "software" };
  expect(ready(draft).request?.add_adversary).toBe(true);
  tickVoice(draft, cast("software"), voice("cy"), true);
  expect(ready(draft).request?.add_adversary).toBe(false);
});

test("a second draft names the earlier review, and no cast", () => {
  const earlier = { id: "s", title: "", recommendations: [], dismissed: [2] };
  const { request } = ready({ ...without("ada", "bo"), adversaryFor: "software", earlier });
  expect(request).toMatchObject({ after: "s", dismiss: [2], ask: undefined });
  for (const field of ["cast", "voices", "add_adversary"])
    expect(request).not.toHaveProperty(field);
});
