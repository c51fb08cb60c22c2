import { expect, test } from "vitest";
import { backendWith } from "../fixtures";
import type { Preferences } from "../types";
import { Settings } from "./settings.svelte";

async function setUp() {
  const disk = {
    full: false,
    stored: {
      theme: "system",
      zoom: 100,
      notifications: true,
      thinking: false,
      model: null,
      device: null,
      threads: null,
      memory_mib: null,
    } as Preferences,
  };
  const backend = backendWith({
    preferences: () => Promise.resolve(disk.stored),
    setPreferences: (preferences) => {
      if (disk.full) return Promise.reject(new Error("The disk is full."));
      disk.stored = preferences;
      return Promise.resolve();
    },
  });
  const settings = new Settings(backend);
  await settings.load();
  return { settings, disk };
}

test("quick changes are all kept, and the zoom stops at its end", async () => {
  const { settings, disk } = await setUp();
  await Promise.all([
    settings.change({ theme: "dark" }),
    ...[1, 2, 3, 4].map(() => settings.zoom(-1)),
  ]);
  expect(disk.stored).toMatchObject({ theme: "dark", zoom: 70 });
  expect(settings.value).toEqual(disk.stored);
});

test("a change that cannot be saved is taken back, with the cause", async () => {
  const { settings, disk } = await setUp();
  disk.full = true;
  const saving = settings.zoom(1);
  expect(settings.value?.zoom).toBe(110);
  await saving;
  expect([settings.value?.zoom, settings.error]).toEqual([100, "The disk is full."]);
});
