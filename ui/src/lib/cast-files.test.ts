import { expect, test } from "vitest";
import { filesIn, newFileName, textOf } from "./cast-files";

const ada = { name: "ada.md", text: "Ada" };
const roster = { name: "characters.md", text: "" };

test("kept edits are read back", () => {
  expect(filesIn(textOf([ada]))).toEqual([ada]);
});

test.each(["", "{", "7", "[null]", '[{"name":"a.md"}]'])("%s holds no edits", (kept) => {
  expect(filesIn(kept)).toEqual([]);
});

test("a change of order is no change, but one of text or number is", () => {
  expect(textOf([ada, roster])).toBe(textOf([roster, ada]));
  expect(textOf([{ ...ada, text: "" }])).not.toBe(textOf([ada]));
  expect(textOf([ada])).not.toBe(textOf([ada, roster]));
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
