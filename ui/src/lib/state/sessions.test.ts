import { expect, test } from "vitest";
import type { Backend } from "../backend";
import { pending, summary, turn } from "../fixtures";
import type { SessionSummary, SessionView } from "../types";
import { Sessions } from "./sessions.svelte";

async function setUp() {
  const run = pending<SessionSummary>();
  const stored = pending<SessionView>();
  const list = pending<SessionSummary[]>();
  const backend: Partial<Backend> = {
    createSession: () => Promise.resolve({ ...summary("paused"), turns: [] }),
    runSession: () => run.promise,
    session: () => stored.promise,
    sessions: () => list.promise,
  };
  const sessions = new Sessions(backend as Backend);
  const session = await sessions.create({ question: "Should I go?", seats: [] });
  return { sessions, session, run, stored, list };
}

test("a slow load adds its turns and undoes no event", async () => {
  const { sessions, session, stored } = await setUp();
  const loading = sessions.load("s");
  sessions.apply({ type: "session_changed", session: summary("running") });
  sessions.apply({ type: "turn_finished", session: "s", turn: turn(2) });
  sessions.apply({ type: "turn_started", session: "s", place: turn(3) });
  sessions.apply({ type: "turn_text", session: "s", key: "t3", text: "Live" });
  stored.resolve({ ...summary("paused"), turns: [turn(1)] });
  await loading;
  expect(session.status).toBe("running");
  expect(session.transcript.map(({ text }) => text)).toEqual(["Turn 1.", "Turn 2.", "Live"]);
});

test.each([
  ["stopped", null],
  ["failed", "The disk is full."],
])("a run that ends as %s voids its unfinished turns", async (code, shown) => {
  const { sessions, session, run, stored } = await setUp();
  const running = sessions.run(session);
  expect([session.status, session.runsElsewhere]).toEqual(["running", false]);
  sessions.apply({ type: "turn_started", session: "s", place: turn(2) });
  run.reject({ code, message: "The disk is full." });
  stored.resolve({ ...summary("paused"), turns: [turn(1)] });
  await running;
  expect([session.status, session.runError, sessions.running]).toEqual(["paused", shown, null]);
  expect(session.transcript.map(({ place }) => place.key)).toEqual(["t1"]);
});

test("a slow list keeps a session made since, and shows one that runs elsewhere", async () => {
  const { sessions, list } = await setUp();
  const loading = sessions.loadList();
  sessions.apply({ type: "session_changed", session: summary("paused", "new") });
  list.resolve([summary("running")]);
  await loading;
  expect(sessions.all.map(({ id, runsElsewhere }) => [id, runsElsewhere])).toEqual([
    ["new", false],
    ["s", true],
  ]);
});
