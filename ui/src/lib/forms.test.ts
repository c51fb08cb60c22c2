import { expect, test } from "vitest";
import { castFault, newVoice, removeVoice, SAME_SIDES } from "./forms";
import type { CastForm } from "./types";

function cast(...names: string[]): CastForm {
  const fields = [{ label: "", text: "You look." }];
  const voices = names.map((name) => ({ ...newVoice(), name, fields }));
  return { title: "", about: "", voices, tensions: [], claims: "" };
}

test("the other tensions keep their voices when one is removed", () => {
  const form = cast("Ada", "Ben", "Cy");
  form.tensions = [
    { a: null, b: 2, why: "all" },
    { a: 1, b: 0, why: "gone" },
    { a: 2, b: 0, why: "kept" },
  ];
  removeVoice(form, 1);
  expect(form.tensions).toEqual([
    { a: null, b: 1, why: "all" },
    { a: 1, b: 0, why: "kept" },
  ]);
});

test("a cast's first fault is named", () => {
  expect(castFault(cast("Ada", "Ben"))).toBeUndefined();
  expect(castFault(cast("Ada", "ada "))).toBe("Two voices are called Ada.");
  expect(castFault({ ...cast(), voices: [{ ...newVoice(), name: "Cy" }] })).toContain("who Cy is");
  expect(castFault({ ...cast("Ada"), tensions: [{ a: 0, b: 0, why: "" }] })).toBe(SAME_SIDES);
});
