import { render } from "svelte/server";
import { expect, test } from "vitest";
import { pending } from "../lib/fixtures";
import { Action } from "../lib/state/action.svelte";
import ErrorNote from "./ErrorNote.svelte";

async function shown(refusal: unknown): Promise<string> {
  const action = new Action();
  const refused = pending<void>();
  refused.reject(refusal);
  await action.run(() => refused.promise);
  return render(ErrorNote, { props: { message: action.error } }).body;
}

test("a refusal's note on where to find help stands before its message", async () => {
  const page = await shown({ code: "bad_input", message: "Too long.", care: "Call someone." });
  expect(page).toMatch(/Call someone\..*Too long\./s);
});

test.each([{ code: "failed", message: "No disk." }, new Error("No disk."), "No disk."])(
  "any other failure has only its message",
  async (refusal) => {
    const page = await shown(refusal);
    expect([page.includes("No disk."), page.includes('"care"')]).toEqual([true, false]);
  },
);
