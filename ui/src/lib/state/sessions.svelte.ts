import { isOver } from "../format";
import { SvelteMap } from "svelte/reactivity";
import type { Backend } from "../backend";
import { messageOf, wasStopped } from "../failure";
import {
  addRemarks,
  appendText,
  dropTurn,
  dropUnfinished,
  finishTurns,
  startTurn,
  type Transcript,
} from "../transcript";
import type { Event, SessionRequest, SessionSummary, SessionView, Word } from "../types";
import type { Progress } from "./models.svelte";
import { Session } from "./session.svelte";

function stillRunning({ summary }: Session): string {
  return `“${summary.title}” is still running. Stop it or let it finish, then go on with this one.`;
}

/** Every session, kept current by events whichever screen is on show. */
export class Sessions {
  listed = $state(false);
  listError = $state<string | null>(null);
  /** The one session that this window is running. */
  running = $state.raw<Session | null>(null);
  /** The model that the running session is waiting for. */
  preparing = $state.raw<Progress | null>(null);

  readonly #backend: Backend;
  readonly #byId = new SvelteMap<string, Session>();
  #order = $state.raw<string[]>([]);
  /** A reply dates from when it was asked for, so that a slow one cannot undo a later event. */
  #clock = 0;
  readonly #deletedAt = new SvelteMap<string, number>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** Newest first. */
  get all(): Session[] {
    return this.#order.flatMap((id) => this.#byId.get(id) ?? []);
  }

  get(id: string): Session | undefined {
    return this.#byId.get(id);
  }

  async loadList(): Promise<void> {
    const asked = ++this.#clock;
    try {
      const summaries = await this.#backend.sessions();
      const ids = summaries
        .filter(({ id }) => !this.#deletedSince(id, asked))
        .map((summary) => this.#learn(summary, asked).id);
      // A session that this reply lacks is gone, unless there is later word of it.
      const newer = this.all.filter(({ id, asOf }) => asOf > asked && !ids.includes(id));
      this.#order = [...newer.map(({ id }) => id), ...ids];
      this.listed = true;
      this.listError = null;
    } catch (error) {
      this.listError = messageOf(error);
    }
  }

  async load(id: string): Promise<void> {
    const asked = ++this.#clock;
    try {
      const { turns, remarks, ...summary } = await this.#backend.session(id);
      if (this.#deletedSince(id, asked)) return;
      const session = this.#learn(summary, asked);
      session.transcript = addRemarks(finishTurns(session.transcript, turns), remarks);
      session.loaded = true;
      session.loadError = null;
    } catch (error) {
      const session = this.get(id);
      if (session) session.loadError = messageOf(error);
    }
  }

  async create(request: SessionRequest): Promise<Session> {
    return this.adopt(await this.#backend.createSession(request));
  }

  /** Takes in a session that has just been made. */
  adopt({ turns, remarks, ...summary }: SessionView): Session {
    const session = this.#announce(summary);
    session.transcript = addRemarks(finishTurns([], turns), remarks);
    session.loaded = true;
    return session;
  }

  async run(session: Session): Promise<void> {
    if (this.running) {
      session.runError = stillRunning(this.running);
      return;
    }
    this.running = session;
    session.run = "going";
    session.runError = null;
    let fault: string | null = null;
    try {
      await this.#backend.runSession(session.id);
    } catch (error) {
      if (!wasStopped(error)) fault = messageOf(error);
    }
    // The reply can overtake the last events. Until the store has been read, the session may
    // still be marked as running, and would pass for one that runs elsewhere.
    await this.load(session.id);
    session.transcript = dropUnfinished(session.transcript);
    // A word that came just as the run was ending would otherwise lie in the queue unheard.
    const unheard = session.wordPending && session.run === "going" && fault === null;
    session.wordPending = false;
    session.run = "none";
    session.runError = fault;
    this.running = null;
    this.preparing = null;
    if (unheard && session.status === "waiting") await this.run(session);
  }

  /** Resolves once the word is queued, and sees to it that a run takes it. */
  async tell(session: Session, word: Word): Promise<void> {
    if (this.running && this.running !== session) throw new Error(stillRunning(this.running));
    await this.#backend.tellSession(session.id, word);
    if (this.running === session) session.wordPending = true;
    else if (!isOver(session.status)) void this.run(session);
  }

  async delete(session: Session): Promise<void> {
    if (session === this.running) throw new Error("It is still running. Stop it first.");
    await this.#backend.deleteSession(session.id);
    this.#deletedAt.set(session.id, ++this.#clock);
    this.#order = this.#order.filter((id) => id !== session.id);
    this.#byId.delete(session.id);
  }

  async stop(session: Session): Promise<void> {
    if (session.run !== "going") return;
    session.run = "stopping";
    try {
      await this.#backend.stopSession(session.id);
    } catch (error) {
      if (this.running !== session) return;
      session.run = "going";
      session.runError = messageOf(error);
    }
  }

  apply(event: Exclude<Event, { type: "notice" | "dropped" }>): void {
    switch (event.type) {
      case "model_progress":
        if (this.running) this.preparing = event;
        break;
      case "turn_started":
        this.#edit(event.session, (turns) => startTurn(turns, event.place));
        this.#heard(event.session);
        break;
      case "turn_text":
        this.#edit(event.session, (turns) => appendText(turns, event.key, event.text));
        break;
      case "turn_finished":
        this.#edit(event.session, (turns) => finishTurns(turns, [event.turn]));
        break;
      case "turn_dropped":
        this.#edit(event.session, (turns) => dropTurn(turns, event.key));
        break;
      case "remark":
        this.#edit(event.session, (turns) => addRemarks(turns, [event.remark]));
        if (event.remark.seat === "user") this.#heard(event.session);
        break;
      case "session_changed":
        this.#announce(event.session);
        if (event.session.status !== "running") this.#edit(event.session.id, dropUnfinished);
        break;
    }
  }

  #edit(id: string, change: (transcript: Transcript) => Transcript): void {
    const session = this.get(id);
    if (!session) return;
    session.transcript = change(session.transcript);
    if (session === this.running) this.preparing = null;
  }

  #heard(id: string): void {
    const session = this.get(id);
    if (session) session.wordPending = false;
  }

  #deletedSince(id: string, asked: number): boolean {
    return (this.#deletedAt.get(id) ?? 0) > asked;
  }

  #announce(summary: SessionSummary): Session {
    if (!this.#order.includes(summary.id)) this.#order = [summary.id, ...this.#order];
    return this.#learn(summary, ++this.#clock);
  }

  #learn(summary: SessionSummary, asOf: number): Session {
    const session = this.get(summary.id) ?? new Session(summary);
    this.#byId.set(summary.id, session);
    if (asOf > session.asOf) {
      session.summary = summary;
      session.asOf = asOf;
    }
    return session;
  }
}
