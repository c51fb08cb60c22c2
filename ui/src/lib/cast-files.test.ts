import { expect, test } from "vitest";
import { newFileName, parseFiles, sameFiles } from "./cast-files";

const ada = { name: "ada.md", text: "Ada" };
const roster = { name: "characters.md", text: "" };

test("kept edits are read back", () => {
  expect(parseFiles(JSON.stringify([ada]))).toEqual([ada]);
});

test.each([undefined, "{", "7", "[null]", '[{"name":"a.md"}]'])("%s holds no edits", (kept) => {
  expect(parseFiles(kept)).toBeNull();
});

test("a change of order is no change, but one of text or number is", () => {
  expect(sameFiles([ada, roster], [roster, ada])).toBe(true);
  expect(sameFiles([{ ...ada, text: "" }], [ada])).toBe(false);
  expect(sameFiles([ada], [ada, roster])).toBe(false);
});

test.each([" zoë ", "zoë.md", "zoë.MD"])("“%s” names a Markdown file", (typed) => {
  expect(newFileName(typed, [ada])).toBe("zoë.md");
});

test.each([
  ["", "letters"],
  ["../up", "letters"],
  ["Ada", "already"],
])("the name “%s” is refused", (typed, fault) => {
  expect(() => newFileName(typed, [ada])).toThrow(fault);
});
