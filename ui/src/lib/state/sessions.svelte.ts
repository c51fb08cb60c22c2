import { isOver } from "../format";
import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { Backend } from "../backend";
import { failureOf, messageOf, wasStopped } from "../failure";
import { careNotes } from "../outline";
import { addRemarks, dropTurn, dropUnfinished, finishTurns, startTurn } from "../transcript";
import type {
  BranchRequest,
  Changes,
  Event,
  Failure,
  SessionRequest,
  SessionSummary,
  SessionView,
  Word,
} from "../types";
import type { Progress } from "./models.svelte";
import { Session } from "./session.svelte";

/** Older ones are found in the library. */
const RECENT = 30;

/** The recent and the opened sessions, kept current by events whichever screen is on show. */
export class Sessions {
  listed = $state(false);
  listError = $state<string | null>(null);
  /** The model that the running session is waiting for. */
  preparing = $state.raw<Progress | null>(null);

  /** Those that have come to rest by themselves since the user last saw them. */
  readonly unseen = new SvelteSet<Session>();

  readonly #backend: Backend;
  readonly #byId = new SvelteMap<string, Session>();
  #order = $state.raw<string[]>([]);
  /** The ids of those with a day on which to come back to them, however old they are. */
  #dated = $state.raw<string[]>([]);
  /** This window's runs, in the order in which they were asked for. */
  #runs = $state.raw<Session[]>([]);
  readonly #ends = new WeakMap<Session, Promise<void>>();
  /** A reply dates from when it was asked for, so that a slow one cannot undo a later event. */
  #clock = 0;
  readonly #deletedAt = new SvelteMap<string, number>();
  #restoredAt = 0;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** The one session that this window is running. Further ones wait in the queue. */
  get running(): Session | null {
    return this.#runs.find(({ queued }) => queued === null) ?? null;
  }

  /** The ids of those that this window is running, or is to run, in that order. */
  get underWay(): string[] {
    return this.#runs.map(({ id }) => id);
  }

  /** The recent ones, newest first. */
  get all(): Session[] {
    return this.#order.flatMap((id) => this.#byId.get(id) ?? []);
  }

  /** Those whose day has come, the earliest first. */
  get due(): Session[] {
    const dated = this.#dated.flatMap((id) => this.#byId.get(id) ?? []);
    return dated.filter(({ summary }) => summary.revisit?.is_due);
  }

  get hasUnsent(): boolean {
    return [...this.#byId.values()].some(({ hasUnsent }) => hasUnsent);
  }

  get(id: string): Session | undefined {
    return this.#byId.get(id);
  }

  async loadList(): Promise<void> {
    const asked = ++this.#clock;
    try {
      const [{ found }, dated] = await Promise.all([
        this.#backend.library({ limit: RECENT }),
        this.#backend.revisits(),
      ]);
      if (this.#restoredAt > asked) return;
      const learn = (summaries: SessionSummary[]) =>
        summaries
          .filter(({ id }) => !this.#deletedSince(id, asked))
          .map((summary) => this.#learn(summary, asked).id);
      this.#dated = learn(dated);
      const ids = learn(found.map(({ session }) => session));
      // A session that this reply lacks is gone, unless there is later word of it.
      const newer = this.all.filter(({ id, asOf }) => asOf > asked && !ids.includes(id));
      this.#order = [...newer.map(({ id }) => id), ...ids];
      this.listed = true;
      this.listError = null;
    } catch (error) {
      this.listError = messageOf(error);
    }
  }

  /** Takes in one that was found in the library, so that it can be opened. */
  know(summary: SessionSummary): Session {
    return this.get(summary.id) ?? this.#learn(summary, ++this.#clock);
  }

  /** Works for any id. Gives why it could not be read, or null. */
  async load(id: string): Promise<string | null> {
    const asked = ++this.#clock;
    try {
      const { turns, remarks, stages, ...summary } = await this.#backend.session(id);
      if (this.#deletedSince(id, asked)) return null;
      const session = this.#learn(summary, asked);
      if (asked > session.stagesAsOf) session.stages = stages;
      session.transcript = addRemarks(finishTurns(session.transcript, turns), remarks);
      session.loaded = true;
      session.loadError = null;
      return null;
    } catch (error) {
      const session = this.get(id);
      if (session) session.loadError = messageOf(error);
      return messageOf(error);
    }
  }

  async create(request: SessionRequest): Promise<Session> {
    return this.adopt(await this.#backend.createSession(request));
  }

  /** Takes in a session that has just been made. */
  adopt({ turns, remarks, stages, ...summary }: SessionView): Session {
    const session = this.#announce(summary);
    session.stages = stages;
    session.transcript = addRemarks(finishTurns([], turns), remarks);
    session.loaded = true;
    return session;
  }

  /** Runs it now, or after those that are ahead of it. */
  async run(session: Session): Promise<void> {
    if (session.run === "none") this.#ends.set(session, this.#drive(session));
    await this.#ends.get(session);
  }

  async #drive(session: Session): Promise<void> {
    this.#runs = [...this.#runs, session];
    this.unseen.delete(session);
    session.run = "going";
    session.runError = null;
    let fault: Failure | null = null;
    try {
      await this.#backend.runSession(session.id);
    } catch (error) {
      if (!wasStopped(error)) fault = failureOf(error);
    }
    // The reply can overtake the last events. Until the store has been read, the session may
    // still be marked as running, and would pass for one that runs elsewhere.
    await this.load(session.id);
    session.transcript = dropUnfinished(session.transcript);
    session.floor.clear();
    // A word that came just as the run was ending would otherwise lie in the queue unheard.
    const unheard = session.wordPending && session.run === "going" && fault === null;
    const byItself = session.run === "going";
    if (session === this.running) this.preparing = null;
    session.wordPending = false;
    session.run = "none";
    session.runError = fault;
    session.queued = null;
    session.secondsLeft = null;
    this.#runs = this.#runs.filter((other) => other !== session);
    if (unheard && !isOver(session.status)) await this.run(session);
    else if (byItself) this.unseen.add(session);
  }

  /** Resolves once the word is queued, and sees to it that a run takes it. */
  async tell(session: Session, word: Word): Promise<void> {
    await this.#deliver(session, word);
    if (session.run !== "none") session.wordPending = true;
    else if (!isOver(session.status)) void this.run(session);
    await this.#refresh(session);
  }

  /** The word is pending until it is taken. A paused session stays so, unless it is to close. */
  async steer(session: Session, word: Word): Promise<void> {
    await this.#deliver(session, word);
    if (word.word === "close") void this.run(session);
    await this.#refresh(session);
  }

  async #deliver(session: Session, word: Word): Promise<void> {
    // The transcript's own note can overtake the reply.
    const after = careNotes(session.transcript);
    await this.#backend.tellSession(session.id, word);
    if ("text" in word) await this.#mind(session, word.text, after);
  }

  async #refresh({ id }: Session): Promise<void> {
    const asked = ++this.#clock;
    this.#learn(await this.#backend.summary(id), asked);
  }

  /** Changes a session that is not running, and resumes it. */
  async goOnWith(session: Session, changes: Changes): Promise<void> {
    await this.#backend.changeSession(session.id, changes);
    await this.#refresh(session);
    void this.run(session);
  }

  /** Shows the note at once if the words call for it, since the session may have to wait its turn. */
  async #mind(session: Session, text: string, after: number): Promise<void> {
    const note = await this.#backend.careNote(session.summary.kind, text);
    if (note) session.calledFor = { note, after };
  }

  /** Resolves once the question is stored. */
  async followUp(session: Session, seat: string, text: string): Promise<void> {
    await this.#backend.followUp(session.id, seat, text);
    await this.#mind(session, text, careNotes(session.transcript));
    await this.load(session.id);
    void this.run(session);
  }

  /** `day` is YYYY-MM-DD, or null for none. */
  async revisitOn({ id }: Session, day: string | null): Promise<void> {
    this.#learn(await this.#backend.revisitOn(id, day), ++this.#clock);
    if (!this.#dated.includes(id)) this.#dated = [...this.#dated, id];
  }

  /** `chose` is an option's number, or the user's own words. */
  async keepOutcome(session: Session, chose: string, went: string): Promise<void> {
    await this.#backend.keepOutcome(session.id, chose, went);
    await this.load(session.id);
  }

  /** Has every seat reflect on the last outcome. A failure shows as that of a run. */
  async reflect(session: Session): Promise<void> {
    try {
      await this.#backend.reflect(session.id);
      await this.#refresh(session);
      void this.run(session);
    } catch (error) {
      session.runError = failureOf(error);
    }
  }

  /** Gives the branch, which is running or queued. */
  async branch(session: Session, request: BranchRequest): Promise<Session> {
    const branch = this.adopt(await this.#backend.branchSession(session.id, request));
    if (request.say) await this.#mind(branch, request.say, careNotes(branch.transcript));
    void this.run(branch);
    return branch;
  }

  /** Gives a new session with the same setup, which is running or queued. */
  async rerun(session: Session): Promise<Session> {
    const again = this.adopt(await this.#backend.rerunSession(session.id));
    void this.run(again);
    return again;
  }

  async rename({ id }: { id: string }, title: string): Promise<void> {
    this.#learn(await this.#backend.renameSession(id, title), ++this.#clock);
  }

  /** Ends its run, if it has one, and then deletes it. `withBranches` does the same to those. */
  async discard(session: Session, withBranches: boolean): Promise<void> {
    const branches = withBranches ? await this.#backend.branches(session.id) : [];
    const ids = [session.id, ...branches.map(({ id }) => id)];
    const known = ids.flatMap((id) => this.get(id) ?? []);
    await Promise.all(known.map((one) => this.#halt(one)));
    if (known.some(({ run }) => run !== "none"))
      throw new Error("It is still running. Pause it first.");
    await this.#backend.deleteSession(session.id, withBranches);
    for (const id of ids) {
      this.#deletedAt.set(id, ++this.#clock);
      this.#byId.delete(id);
    }
    this.#order = this.#order.filter((id) => !ids.includes(id));
    for (const one of known) this.unseen.delete(one);
  }

  async #halt(session: Session): Promise<void> {
    await this.pause(session);
    if (session.run === "stopping") await this.#ends.get(session);
  }

  /**
   * Puts a backup in the place of the user's data, and gives the folder that keeps what it replaced.
   * Every session is forgotten, since a load only ever adds turns and the backup's may have fewer.
   */
  async restore(folder: string): Promise<string | null> {
    if (this.#runs.length > 0) throw new Error("A session is running. Pause it, then restore.");
    const replaced = await this.#backend.restore(folder);
    this.#restoredAt = ++this.#clock;
    this.#order = [];
    this.#byId.clear();
    this.unseen.clear();
    this.listed = false;
    return replaced;
  }

  async pause(session: Session): Promise<void> {
    if (session.run !== "going") return;
    session.run = "stopping";
    try {
      await this.#backend.stopSession(session.id);
    } catch (error) {
      if (!this.#runs.includes(session)) return;
      session.run = "going";
      session.runError = failureOf(error);
    }
  }

  apply(
    event: Exclude<Event, { type: "notice" | "care" | "fetching" | "dropped" | "menu" }>,
  ): void {
    switch (event.type) {
      case "model_progress":
        if (this.running) this.preparing = event;
        break;
      case "queue":
        for (const session of this.#runs) {
          const place = event.sessions.indexOf(session.id);
          session.queued = place < 0 ? null : place + 1;
        }
        break;
      case "session_changed": {
        const session = this.#announce(event.session);
        if (event.session.status === "running") break;
        session.transcript = dropUnfinished(session.transcript);
        session.floor.clear();
        break;
      }
      default: {
        const session = this.get(event.session);
        if (session) this.#follow(session, event);
      }
    }
  }

  #follow(session: Session, event: Extract<Event, { session: string }>): void {
    const { floor, transcript } = session;
    if (event.type !== "progress" && session === this.running) this.preparing = null;
    switch (event.type) {
      case "progress":
        session.stages = event.stages;
        session.stagesAsOf = ++this.#clock;
        session.secondsLeft = event.seconds_left;
        break;
      case "turn_started":
        floor.take(event.place);
        session.transcript = startTurn(transcript, event.place);
        session.wordPending = false;
        break;
      case "turn_text":
        floor.append(event.key, event.text);
        break;
      case "turn_finished":
        session.transcript = finishTurns(transcript, [event.turn]);
        floor.leave(event.turn.key);
        break;
      case "turn_dropped":
        session.transcript = dropTurn(transcript, event.key);
        floor.leave(event.key);
        break;
      case "remark":
        session.transcript = addRemarks(transcript, [event.remark]);
        if (event.remark.seat === "user") session.wordPending = false;
        break;
    }
  }

  #deletedSince(id: string, asked: number): boolean {
    return Math.max(this.#deletedAt.get(id) ?? 0, this.#restoredAt) > asked;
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
