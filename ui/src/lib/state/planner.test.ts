import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { pending, preview, view } from "../fixtures";
import type { DebateRequest, Preview } from "../types";
import { Planner } from "./planner.svelte";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const about = (problem: string): DebateRequest => ({ problem, run: {} });
const pause = () => vi.runAllTimersAsync();

function setUp() {
  const replies: ReturnType<typeof pending<Preview>>[] = [];
  const asked: (string | undefined)[] = [];
  const planner = new Planner<DebateRequest>(
    ({ problem }) => {
      const reply = pending<Preview>();
      asked.push(problem);
      replies.push(reply);
      return reply.promise;
    },
    vi.fn().mockRejectedValue({ code: "bad_config", message: "Line 3." }),
  );
  return { planner, replies, asked };
}

test("it asks once the user pauses, and not again for the same", async () => {
  const { planner, replies, asked } = setUp();
  for (const typed of ["a", "ab", "abc"]) planner.want(about(typed));
  await pause();
  replies[0]?.resolve(preview("abc"));
  planner.want(about("abc"));
  await pause();
  expect([asked, planner.preview?.title, planner.busy]).toEqual([["abc"], "abc", false]);
});

test.each(["resolve", "reject"] as const)("a stale reply may %s unheard", async (settle) => {
  const { planner, replies, asked } = setUp();
  for (const typed of ["a", "b", "c"]) {
    planner.want(about(typed));
    await pause();
  }
  expect(asked).toEqual(["a"]);
  replies[0]?.[settle](preview("a"));
  await pause();
  expect([planner.preview, planner.failure, planner.busy]).toEqual([null, null, true]);
  expect(asked).toEqual(["a", "c"]);
});

test("with nothing to preview, nothing is asked or awaited", async () => {
  const { planner, asked } = setUp();
  planner.want(about("a"));
  planner.want(null);
  await pause();
  expect([asked, planner.busy]).toEqual([[], false]);
});

test("a failure keeps its code, until the request changes", async () => {
  const { planner, replies } = setUp();
  planner.want(about("a"));
  await pause();
  replies[0]?.reject({ code: "no_adversary", message: "Nobody attacks." });
  await pause();
  expect([planner.failure?.code, planner.busy]).toEqual(["no_adversary", false]);
  planner.want(about("b"));
  expect(planner.failure).toBeNull();
});

test("a config that is refused only at the start is offered for mending too", async () => {
  const { planner } = setUp();
  await expect(planner.create(about("a"))).rejects.toMatchObject({ message: "Line 3." });
  expect(planner.failure?.code).toBe("bad_config");
});

test("the model of a seat that is gone is not sent", async () => {
  const create = vi.fn(() => Promise.resolve(view("paused")));
  const planner = new Planner<DebateRequest>(() => Promise.resolve(preview("", ["arch"])), create);
  await planner.create({ run: { seed: 1, seat_models: { arch: "large", perf: "large" } } });
  expect(create).toHaveBeenCalledWith({ run: { seed: 1, seat_models: { arch: "large" } } });
});
