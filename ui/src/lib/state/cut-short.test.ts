import { expect, test } from "vitest";
import { CutShort } from "./cut-short.svelte";

test("a queue outlasts the window, until each of its sessions has run", () => {
  let kept: string | null = null;
  const open = () =>
    new CutShort(() => ({ getItem: () => kept, setItem: (_, ids) => (kept = ids) }));
  open().note(["b", "a"]);
  open().note([]);
  const third = open();
  expect(third.ids).toEqual(["b", "a"]);
  third.note(["a"]);
  third.note([]);
  expect(open().ids).toEqual(["b"]);
});
