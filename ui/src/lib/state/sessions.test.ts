import { expect, test, vi } from "vitest";
import type { Backend } from "../backend";
import { backendWith, pending, remark, summary, turn, view } from "../fixtures";
import type { Kind, LibraryPage, SessionSummary, SessionView, Word } from "../types";
import { Sessions } from "./sessions.svelte";

const page = (session: SessionSummary) => ({ found: [{ session, snippets: [] }], more: false });

async function setUp() {
  const run = pending<SessionSummary>();
  const stored = pending<SessionView>();
  const list = pending<LibraryPage>();
  const runSession = vi.fn(() => run.promise);
  const inbox: Word[] = [];
  const tellSession = vi.fn<Backend["tellSession"]>((_, word) =>
    Promise.resolve(void inbox.push(word)),
  );
  const deleteSession = vi.fn(() => Promise.resolve());
  const backend = backendWith({
    createSession: () => Promise.resolve(view("paused")),
    runSession,
    tellSession,
    summary: (id) =>
      Promise.resolve({ ...(sessions.get(id)?.summary ?? summary("paused")), pending: [...inbox] }),
    careNote: (_, text) => Promise.resolve(text === "Dark words." ? "Call someone." : null),
    followUp: () => Promise.resolve(),
    branchSession: () => Promise.resolve({ ...view("paused"), id: "branch" }),
    rerunSession: (id) => Promise.resolve({ ...view("paused"), id: `${id} again` }),
    deleteSession,
    branches: () => Promise.resolve([summary("paused", "branch"), summary("complete", "old")]),
    stopSession: () => Promise.resolve(run.reject({ code: "stopped", message: "stopped" })),
    restore: () => Promise.resolve("/data/replaced"),
    session: () => stored.promise,
    library: () => list.promise,
  });
  const sessions: Sessions = new Sessions(backend);
  const session = await sessions.create({ question: "Should I go?", seats: [] });
  return { sessions, session, run, stored, list, runSession, tellSession, deleteSession };
}

test("a slow load adds its turns and undoes no event", async () => {
  const { sessions, session, stored } = await setUp();
  const loading = sessions.load("s");
  sessions.apply({ type: "session_changed", session: summary("running") });
  sessions.apply({ type: "turn_finished", session: "s", turn: turn(2) });
  sessions.apply({ type: "turn_started", session: "s", place: turn(3) });
  sessions.apply({ type: "turn_text", session: "s", key: "t3", text: "Live" });
  stored.resolve(view("paused", [turn(1)]));
  await loading;
  expect(session.status).toBe("running");
  expect(session.transcript.map(({ text }) => text)).toEqual(["Turn 1.", "Turn 2.", ""]);
  expect(session.floor.textOf("t3")).toBe("Live");
});

test.each([
  ["stopped", undefined],
  ["failed", "The disk is full."],
])("a run that ends as %s voids its unfinished turns", async (code, shown) => {
  const { sessions, session, run, stored } = await setUp();
  const running = sessions.run(session);
  expect([session.status, session.runsElsewhere]).toEqual(["running", false]);
  sessions.apply({ type: "turn_started", session: "s", place: turn(2) });
  run.reject({ code, message: "The disk is full." });
  stored.resolve(view("paused", [turn(1)]));
  await running;
  expect([session.status, session.runError?.message, sessions.running]).toEqual([
    "paused",
    shown,
    null,
  ]);
  expect(session.transcript.map(({ place }) => place.key)).toEqual(["t1"]);
});

test("a slow list keeps a session made since, and shows one that runs elsewhere", async () => {
  const { sessions, list } = await setUp();
  const loading = sessions.loadList();
  sessions.apply({ type: "session_changed", session: summary("paused", "new") });
  list.resolve(page(summary("running")));
  await loading;
  expect(sessions.all.map(({ id, runsElsewhere }) => [id, runsElsewhere])).toEqual([
    ["new", false],
    ["s", true],
  ]);
});

test("a word sets a waiting session running", async () => {
  const { sessions, session, runSession } = await setUp();
  sessions.apply({ type: "session_changed", session: summary("waiting") });
  await sessions.tell(session, { word: "continue" });
  expect([session.status, runSession.mock.calls.length]).toEqual(["running", 1]);
});

test.each([
  ["took", true, 1],
  ["missed", false, 2],
])("after a run that %s a word, none is left unheard", async (_, taken, runs) => {
  const { sessions, session, run, stored, runSession } = await setUp();
  const running = sessions.run(session);
  await sessions.tell(session, { word: "say", text: "Why?" });
  if (taken) sessions.apply({ type: "remark", session: "s", remark: remark(1, "Why?") });
  run.resolve(summary("waiting"));
  stored.resolve(view("waiting", [], [remark(1, "Why?")]));
  await running;
  expect([session.status, runSession.mock.calls.length]).toEqual(["waiting", runs]);
  expect(session.transcript.map(({ text }) => text)).toEqual(["Why?"]);
});

test("a second run waits in the queue, and runs when it leaves it", async () => {
  const { sessions, session } = await setUp();
  const other = sessions.know(summary("waiting", "other"));
  void sessions.run(session);
  await sessions.tell(other, { word: "close" });
  sessions.apply({ type: "queue", sessions: ["other"] });
  expect([sessions.running, session.queued, other.queued]).toEqual([session, null, 1]);
  sessions.apply({ type: "queue", sessions: [] });
  expect(other.queued).toBeNull();
});

test("a word is pending until it shows, and one that came too late is given back", async () => {
  const { sessions, session, run, stored } = await setUp();
  const running = sessions.run(session);
  for (const text of ["Why?", "And then?"]) await sessions.steer(session, { word: "say", text });
  const pending = session.summary.pending.slice(1);
  sessions.apply({ type: "session_changed", session: { ...summary("running"), pending } });
  expect(session.steering).toEqual([{ word: "say", text: "And then?" }]);
  run.resolve(summary("complete"));
  stored.resolve(view("complete"));
  await running;
  expect([session.steering, session.unsent]).toEqual([[], "And then?"]);
  expect([...sessions.unseen]).toEqual([session]);
});

test("a word to a paused session waits with it, and shows after a restart", async () => {
  const { sessions, session, runSession } = await setUp();
  await sessions.steer(session, { word: "say", text: "Why?" });
  expect([session.status, runSession.mock.calls]).toEqual(["paused", []]);
  const restarted = (await setUp()).sessions.know({ ...session.summary, id: "again" });
  expect(restarted.steering).toEqual([{ word: "say", text: "Why?" }]);
});

test("once it is closed it takes no word and promises no round, even after the close is heard", async () => {
  const { sessions, session } = await setUp();
  await sessions.steer(session, { word: "extend" });
  await sessions.tell(session, { word: "close" });
  for (const heard of [false, true]) {
    if (heard) sessions.apply({ type: "session_changed", session: summary("running") });
    expect([session.steerable, session.steering]).toEqual([false, [{ word: "close" }]]);
  }
});

test("the rounds are those planned now, and in the end those held", async () => {
  const { sessions, session } = await setUp();
  const planned = (count: number) =>
    Array.from({ length: count }, (_, at) => ({
      title: "",
      state: "done" as const,
      sections: [],
      round: at + 1,
      closing: false,
    }));
  expect(session.rounds).toBe(3);
  sessions.apply({ type: "progress", session: "s", stages: planned(11), seconds_left: null });
  expect([session.rounds, session.extendable]).toEqual([11, true]);
  await sessions.steer(session, { word: "extend" });
  expect(session.extendable).toBe(false);
  session.summary = summary("complete");
  session.stages = planned(1);
  expect(session.rounds).toBe(1);
});

test("slow replies do not bring a deleted session back", async () => {
  const { sessions, session, list, stored } = await setUp();
  const loading = Promise.all([sessions.loadList(), sessions.load("s")]);
  await sessions.discard(session, false);
  list.resolve(page(summary("paused")));
  stored.resolve(view("paused"));
  await loading;
  expect([sessions.all, sessions.get("s")]).toEqual([[], undefined]);
});

test.each([
  [true, ["other"]],
  [false, ["other", "branch"]],
])("deleting with branches %s leaves %j", async (withBranches, left) => {
  const { sessions, session, deleteSession } = await setUp();
  for (const id of ["branch", "other"])
    sessions.apply({ type: "session_changed", session: summary("paused", id) });
  await sessions.discard(session, withBranches);
  expect(deleteSession).toHaveBeenCalledWith("s", withBranches);
  expect(sessions.all.map(({ id }) => id)).toEqual(left);
  expect(sessions.get("branch") === undefined).toBe(withBranches);
});

test("a branch that is running is stopped before it is deleted", async () => {
  const { sessions, session, stored } = await setUp();
  stored.resolve({ ...view("paused"), id: "branch" });
  void sessions.run(sessions.know(summary("paused", "branch")));
  await sessions.discard(session, true);
  expect([sessions.running, sessions.get("branch")]).toEqual([null, undefined]);
});

test("a restore forgets every session, and slow replies bring none back", async () => {
  const { sessions, list, stored } = await setUp();
  sessions.apply({ type: "turn_finished", session: "s", turn: turn(2) });
  const loading = Promise.all([sessions.loadList(), sessions.load("s")]);
  expect(await sessions.restore("/backup")).toBe("/data/replaced");
  list.resolve(page(summary("paused")));
  stored.resolve(view("paused", [turn(1)]));
  await loading;
  expect([sessions.all, sessions.get("s")]).toEqual([[], undefined]);
  await sessions.load("s");
  expect(sessions.get("s")?.transcript.map(({ text }) => text)).toEqual(["Turn 1."]);
});

test("nothing is restored under a run", async () => {
  const { sessions, session } = await setUp();
  void sessions.run(session);
  await expect(sessions.restore("/backup")).rejects.toThrow("Pause it");
  expect(sessions.all).toEqual([session]);
});

const care = (order: number) => ({
  type: "remark" as const,
  session: "s",
  remark: remark(order, "Call someone.", { seat: "moderator", phase: "care" }),
});

test.each(["tell", "steer"] as const)(
  "the note for words given by %s shows until the transcript has a new one",
  async (give) => {
    const { sessions, session } = await setUp();
    sessions.apply(care(1));
    await sessions[give](session, { word: "say", text: "Dark words." });
    await sessions[give](session, { word: "continue" });
    expect(session.care).toBe("Call someone.");
    sessions.apply(care(2));
    expect(session.care).toBeNull();
  },
);

test("a follow-up and a branch get the note before they run", async () => {
  const { sessions, session, stored } = await setUp();
  stored.resolve(view("paused"));
  await sessions.followUp(session, "kant", "Dark words.");
  const branch = await sessions.branch(session, { at: "t1", say: "Dark words." });
  expect([session.care, branch.care]).toEqual(["Call someone.", "Call someone."]);
});

test("a session from an earlier version can only be run again, as a new one", async () => {
  const { sessions, session, runSession } = await setUp();
  expect([session.pausable, session.steerable]).toEqual([true, true]);
  session.summary = { ...summary("paused"), earlier_version: true };
  expect([session.pausable, session.steerable]).toEqual([false, false]);
  expect(session.stranded).toBe(true);
  const again = await sessions.rerun(session);
  expect(runSession.mock.calls).toEqual([["s again"]]);
  expect([sessions.all, again.status]).toEqual([[again, session], "running"]);
});

test("a note that overtakes the reply is not shown twice", async () => {
  const { sessions, session } = await setUp();
  const telling = sessions.tell(session, { word: "say", text: "Dark words." });
  sessions.apply(care(1));
  await telling;
  expect(session.care).toBeNull();
});

test.each<[Kind, boolean, boolean]>([
  ["encounter", false, false],
  ["motion", false, false],
  ["dialogue", true, false],
  ["debate", true, true],
])("after the note, a %s is steerable: %s, and takes a round: %s", async (kind, hears, goesOn) => {
  const { sessions, session } = await setUp();
  sessions.apply({ type: "session_changed", session: { ...summary("paused"), kind } });
  await sessions.steer(session, { word: "extend" });
  sessions.apply(care(1));
  expect([session.steerable, session.extendable]).toEqual([hears, goesOn]);
  expect(session.steering).toHaveLength(goesOn ? 1 : 0);
});
