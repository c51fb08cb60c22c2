import { isOver } from "../format";
import type { Transcript } from "../transcript";
import type { SessionSummary, Stage, Status } from "../types";
import { Reading } from "./reading.svelte";

/** What the window knows of one session. */
export class Session {
  summary: SessionSummary;
  transcript = $state.raw<Transcript>([]);
  /** Whether the stored turns are in the transcript, and not only those that events brought. */
  loaded = $state(false);
  loadError = $state<string | null>(null);
  /** This window's run of the session. */
  run = $state<"none" | "going" | "stopping">("none");
  /** Its place among the runs that wait, from 1. */
  queued = $state<number | null>(null);
  stages = $state.raw<Stage[]>([]);
  secondsLeft = $state<number | null>(null);
  runError = $state<string | null>(null);
  /** What the user has typed, in a dialogue or as an answer, and not yet sent. */
  unsent = $state("");
  readonly reading = new Reading();
  #correction = $state.raw<{ of: string | null; text: string } | null>(null);
  /** A word was queued during this window's run, and nobody has spoken since. */
  wordPending = $state(false);
  /** When `summary` was known to be true, by the clock of `Sessions`. */
  asOf = 0;
  stagesAsOf = 0;

  constructor(summary: SessionSummary) {
    this.summary = $state.raw(summary);
  }

  get id(): string {
    return this.summary.id;
  }

  /** A run counts from the click, before the backend has confirmed it. */
  get status(): Status {
    const { status } = this.summary;
    return this.run !== "none" && !isOver(status) ? "running" : status;
  }

  /** The draft on offer, with the user's corrections. They lapse when another is offered. */
  get draft(): string {
    const offered = this.summary.waiting_draft;
    return this.#correction?.of === offered ? this.#correction.text : (offered ?? "");
  }

  set draft(text: string) {
    this.#correction = { of: this.summary.waiting_draft, text };
  }

  get runsElsewhere(): boolean {
    return this.run === "none" && this.summary.status === "running";
  }
}
