import { expect, test, vi } from "vitest";
import type { Backend } from "../backend";
import { pending } from "../fixtures";
import type { ModelCheck } from "../types";
import { Models } from "./models.svelte";

test("a paused download keeps its place, and once resumed fills the seats", async () => {
  const small = { name: "small", title: "Small", description: "", license: "", download_bytes: 9 };
  let reply = pending<void>();
  const backend: Partial<Backend> = {
    getModel: () => reply.promise,
    models: () => Promise.resolve([{ ...small, installed: true, default: false }]),
  };
  const models = new Models(backend as Backend);

  const first = models.download("small");
  models.report({
    type: "model_progress",
    model: "small",
    stage: "downloading",
    done: 4,
    total: 9,
  });
  reply.reject({ code: "stopped", message: "Stopped." });
  await first;
  expect(models.downloads.get("small")).toMatchObject({ state: "paused", progress: { done: 4 } });
  expect(models.usual).toBeUndefined();

  reply = pending<void>();
  reply.resolve();
  await models.download("small");
  expect([models.usual, models.downloads.size]).toEqual(["small", 0]);
});

test("a model is checked once at a time, and a failed check says why", async () => {
  const reply = pending<ModelCheck>();
  const checkModel = vi.fn(() => reply.promise);
  const backend: Partial<Backend> = { checkModel };
  const models = new Models(backend as Backend);
  const checks = Promise.all([models.check("small"), models.check("small")]);
  reply.reject({ code: "failed", message: "The file is gone." });
  await checks;
  expect(checkModel).toHaveBeenCalledOnce();
  expect(models.checks.get("small")).toEqual({ state: "failed", error: "The file is gone." });
});
