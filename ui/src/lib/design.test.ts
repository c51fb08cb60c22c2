import { expect, test } from "vitest";
import { emptyDesign, toDebateRequest, type DesignDraft } from "./design";
import { emptyRun, type RunDraft } from "./panel";

const ready = (change: Partial<DesignDraft>) =>
  toDebateRequest({ ...emptyDesign(), problem: " A queue. ", ...change }, "small");
const withRun = (change: Partial<RunDraft>) => ready({ run: { ...emptyRun(), ...change } });

test("what is not chosen is left to the backend", () => {
  expect(ready({}).request).toEqual({
    problem: "A queue.",
    sources: [],
    run: { model: "small", questions: true },
  });
});

test("a workspace takes the place of the typed problem", () => {
  const { request } = ready({ workspace: "/w", depth: "quick" });
  expect([request?.workspace, request?.problem, request?.depth]).toEqual([
    "/w",
    undefined,
    "quick",
  ]);
});

test("rounds and a file of answers are sent, and rounds below 1 are refused", () => {
  expect(ready({ rounds: 2, answers: "/a.txt" }).request).toMatchObject({
    rounds: 2,
    answers: "/a.txt",
  });
  expect(ready({ rounds: 0 }).lack).toContain("Rounds");
});

test("there is no request without a problem, or without a model", () => {
  expect(ready({ problem: " " }).lack).toContain("Describe the problem");
  const modelless = toDebateRequest({ ...emptyDesign(), problem: "A queue." }, undefined);
  expect([modelless.request, modelless.lack]).toEqual([null, expect.stringContaining("model")]);
});

test("a seed of 0 is sent, and so are only the seats with a model of their own", () => {
  expect(withRun({ seed: 0, seatModels: { arch: "large", sec: "" } }).request?.run).toEqual({
    model: "small",
    seat_models: { arch: "large" },
    seed: 0,
    questions: true,
  });
});

test.each([
  [{ seed: -1 }, "Seed"],
  [{ seed: 2 ** 32 }, "Seed"],
  [{ turnTokens: 0 }, "Turn length"],
  [{ context: 1.5 }, "Context"],
])("%o is refused by name", (change, name) => {
  expect(withRun(change).lack).toContain(name);
});
