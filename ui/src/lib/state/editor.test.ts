import { expect, test } from "vitest";
import { Editor } from "./editor.svelte";
import { UnsavedFiles } from "./unsaved-files.svelte";

/** A file is "name;rest", and its form holds the name. */
function setUp(file: string) {
  const disk = { file, storage: null as string | null };
  const store = () => ({
    getItem: () => disk.storage,
    setItem: (_: string, text: string) => void (disk.storage = text),
  });
  async function start() {
    const editor = new Editor<{ name: string }>("a", new UnsavedFiles(store, "item"), {
      stored: () => Promise.resolve(disk.file),
      toForm: (text) =>
        text.includes(";")
          ? Promise.resolve({ name: text.split(";")[0]! })
          : Promise.reject(new Error("No ;")),
      fromForm: ({ name }, text) => Promise.resolve(text.replace(/^[^;]*/, name)),
    });
    await editor.stored.load();
    await editor.open();
    return editor;
  }
  return { disk, start };
}

test("a half-filled form outlasts the window, and joins the text when that is shown", async () => {
  const { disk, start } = setUp("Ada;rest");
  (await start()).keepForm('{"name":""}');
  const editor = await start();
  expect([editor.form, editor.unsaved]).toEqual([{ name: "" }, true]);
  editor.keepForm('{"name":"Bea"}');
  await editor.showText();
  expect(editor.text).toBe("Bea;rest");
  editor.edit("Cy;more");
  await editor.showForm();
  expect(editor.form).toEqual({ name: "Cy" });
  await editor.save((text) => Promise.resolve((disk.file = text)));
  expect([disk.file, editor.unsaved]).toEqual(["Cy;more", false]);
});

test("a form that is changed back, or discarded, is no edit", async () => {
  const editor = await setUp("Ada;rest").start();
  editor.keepForm('{"name":"Bea"}');
  editor.keepForm('{"name":"Ada"}');
  expect(editor.unsaved).toBe(false);
  editor.keepForm('{"name":"Bea"}');
  await editor.discard();
  expect([editor.form, await editor.current()]).toEqual([{ name: "Ada" }, "Ada;rest"]);
});

test("a change on disk under an edited form is noticed", async () => {
  const { disk, start } = setUp("Ada;rest");
  const editor = await start();
  editor.keepForm('{"name":"Bea"}');
  disk.file = "Ada;theirs";
  expect(await editor.isOvertaken()).toBe(true);
});

test("a text with no form stays on show while it is mended", async () => {
  const editor = await setUp("Ada").start();
  expect([editor.showsForm, editor.formless?.message]).toEqual([false, "No ;"]);
  editor.edit("Ada;");
  await editor.open();
  expect(editor.showsForm).toBe(false);
  await editor.showForm();
  expect([editor.showsForm, editor.form]).toEqual([true, { name: "Ada" }]);
});
