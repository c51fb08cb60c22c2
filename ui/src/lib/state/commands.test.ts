import { expect, test } from "vitest";
import { Commands } from "./commands.svelte";

const ctrl = (key: string) => ({
  key,
  ctrlKey: true,
  metaKey: false,
  shiftKey: false,
  altKey: false,
});

test("the latest handler has a command until it withdraws", () => {
  const commands = new Commands();
  const heard: string[] = [];
  commands.on("library", () => heard.push("window"));
  const withdraw = commands.on("library", () => heard.push("screen"));
  commands.run("library");
  withdraw();
  commands.run("library");
  expect([heard, commands.run("export")]).toEqual([["screen", "window"], false]);
});

test("the page leaves the native menu's keys to it", () => {
  const commands = new Commands();
  for (const command of ["new", "submit"] as const) commands.on(command, () => {});
  expect([commands.press(ctrl("n")), commands.press(ctrl("Enter"))]).toEqual([false, true]);
});
