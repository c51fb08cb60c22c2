import { expect, test } from "vitest";
import { forEvery } from "./failure";

test("a bad file among several keeps none of the others out, and each is named", async () => {
  const taken: string[] = [];
  const take = (name: string) =>
    name.startsWith("bad") ? Promise.reject(new Error(name)) : Promise.resolve(taken.push(name));
  await expect(forEvery(["a", "bad 1", "b", "bad 2"], take)).rejects.toThrow("bad 1\nbad 2");
  expect(taken).toEqual(["a", "b"]);
});
