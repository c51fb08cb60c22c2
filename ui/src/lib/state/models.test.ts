import { expect, test, vi } from "vitest";
import { backendWith, pending } from "../fixtures";
import type { ModelCheck, ModelView } from "../types";
import { Models } from "./models.svelte";

function model(name: string, change: Partial<ModelView> = {}): ModelView {
  return {
    name,
    title: name,
    description: "",
    license: "",
    download_bytes: 9,
    installed: true,
    default: false,
    origin: "catalogue",
    place: null,
    partial_bytes: 0,
    fit: null,
    tokens_per_second: null,
    encounter_seconds: null,
    measured: false,
    recommended: false,
    problem: null,
    remedy: null,
    ...change,
  };
}

async function listing(all: ModelView[]): Promise<Models> {
  const models = new Models(backendWith({ models: () => Promise.resolve(all) }));
  await models.catalogue.load();
  return models;
}

test("a server's model is marked, and is used only when it is picked", async () => {
  const models = await listing([
    model("big", { origin: "server", place: "lab" }),
    model("bad", { problem: "It is cut short." }),
  ]);
  expect(models.usual).toBeUndefined();
  expect(models.choices.map(({ label }) => label)).toEqual(["big · lab (leaves this computer)"]);
});

test("a download from before a restart is paused, and beginning does not resume it", async () => {
  const models = await listing([model("small", { installed: false, partial_bytes: 4 })]);
  expect(models.downloadOf("small")).toMatchObject({
    state: "paused",
    progress: { done: 4, total: 9 },
  });
  await expect(models.ready("small")).rejects.toThrow("not downloaded yet");
});

test("a paused download keeps its place, and once resumed fills the seats", async () => {
  let reply = pending<string>();
  const backend = backendWith({
    getModel: () => reply.promise,
    models: () => Promise.resolve([model("small")]),
  });
  const models = new Models(backend);

  const first = models.download("small");
  models.report({
    type: "model_progress",
    model: "small",
    stage: "downloading",
    done: 4,
    total: 9,
    bytes_per_second: 1,
    seconds_left: 5,
  });
  reply.reject({ code: "stopped", message: "Stopped." });
  await first;
  expect(models.downloads.get("small")).toMatchObject({ state: "paused", progress: { done: 4 } });
  expect(models.usual).toBeUndefined();

  reply = pending<string>();
  reply.resolve("small");
  await models.download("small");
  expect([models.usual, models.downloads.size]).toEqual(["small", 0]);
});

test("a model is checked once at a time, and a failed check says why", async () => {
  const reply = pending<ModelCheck>();
  const checkModel = vi.fn(() => reply.promise);
  const models = new Models(backendWith({ checkModel }));
  const checks = Promise.all([models.check("small"), models.check("small")]);
  reply.reject({ code: "failed", message: "The file is gone." });
  await checks;
  expect(checkModel).toHaveBeenCalledOnce();
  expect(models.checks.get("small")).toEqual({ state: "failed", error: "The file is gone." });
});

test("a folder's models that cannot be used are named, and not counted as added", async () => {
  const listed = [model("good"), model("bad", { installed: false, problem: "bad is damaged" })];
  const models = new Models(
    backendWith({
      models: () => Promise.resolve(listed),
      addModels: () => Promise.resolve(["good", "bad"]),
    }),
  );
  await expect(models.add(["/folder"])).rejects.toThrow(
    "Added 1 model. 1 cannot be used:\nbad is damaged",
  );
});

test("a helper's progress shows on the download that it comes with", () => {
  const models = new Models(backendWith({}));
  const figures = { done: 1, total: 9, bytes_per_second: null, seconds_left: null };
  models.report({
    type: "model_progress",
    model: "helper",
    comes_with: "small",
    stage: "downloading",
    ...figures,
  });
  expect(models.downloadOf("small")?.progress).toMatchObject({ model: "helper", done: 1 });
});
