import { expect, test } from "vitest";
import { castOf, emptyReview, toReviewRequest, type ReviewDraft } from "./review";
import type { CastView } from "./types";

function cast(id: string, problem: string | null = null): CastView {
  return { id, title: id, voices: [], built_in: false, problem };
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
