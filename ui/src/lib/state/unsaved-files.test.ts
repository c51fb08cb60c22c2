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
