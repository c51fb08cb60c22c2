import { expect, test } from "vitest";
import { UnsavedFiles } from "./unsaved-files.svelte";

function storage(kept: string | null) {
  return () => ({ getItem: () => kept, setItem: (_: string, text: string) => void (kept = text) });
}

test.each([null, "{", "7"])("edits outlast the window, whose storage held %s", (kept) => {
  const store = storage(kept);
  const before = new UnsavedFiles(store, "item");
  before.set(null, "New");
  before.set("a", "");
  before.set("b", "Dropped");
  before.discard("b");
  const after = new UnsavedFiles(store, "item");
  expect([null, "a", "b"].map((id) => after.get(id))).toEqual(["New", "", undefined]);
});

test("edits are held even without storage", () => {
  const files = new UnsavedFiles(() => {
    throw new Error("Denied.");
  }, "item");
  files.set("a", "Text");
  expect(files.get("a")).toBe("Text");
});

test("a change on disk since an edit began is noticed, even after a restart", () => {
  let kept: string | null = null;
  const open = () =>
    new UnsavedFiles(() => ({ getItem: () => kept, setItem: (_, text) => (kept = text) }), "item");
  const before = open();
  before.set("a", "Mine", "First");
  before.set("a", "Mine, longer", "Theirs");
  expect(["First", "Theirs"].map((stored) => open().isOvertaken("a", stored))).toEqual([
    false,
    true,
  ]);
  before.discard("a");
  expect(before.isOvertaken("a", "Theirs")).toBe(false);
});
