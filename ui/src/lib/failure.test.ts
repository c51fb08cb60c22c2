import { expect, test } from "vitest";
import { asSentences, forEvery } from "./failure";

test("a bad file among several keeps none of the others out, and each is named", async () => {
  const taken: string[] = [];
  const take = (name: string) =>
    name.startsWith("bad") ? Promise.reject(new Error(name)) : Promise.resolve(taken.push(name));
  await expect(forEvery(["a", "bad 1", "b", "bad 2"], take)).rejects.toThrow("bad 1\nbad 2");
  expect(taken).toEqual(["a", "b"]);
});

test.each([
  ["say what you chose", "Say what you chose."],
  [
    "ada.md, line 3: it is empty\ncannot read /a/b.pdf",
    "ada.md, line 3: it is empty.\nCannot read /a/b.pdf",
  ],
  ["smollm2-135m is gone. Get it again?", "smollm2-135m is gone. Get it again?"],
])("a message is shown as sentences: %s", (message, shown) => {
  expect(asSentences(message)).toBe(shown);
});
