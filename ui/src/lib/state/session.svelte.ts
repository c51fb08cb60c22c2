import { ROUNDS } from "../draft";
import { isOver } from "../format";
import { careNotes, isDropped, withdrawn } from "../outline";
import { isPanel } from "../panel";
import { hasPictures } from "../pictures";
import { sectionsOf, type Transcript, type Turn } from "../transcript";
import type { Failure, Outcome, SessionSummary, Stage, Status, Word } from "../types";
import { Floor } from "./floor.svelte";
import { Reading } from "./reading.svelte";

/** What the window knows of one session. */
export class Session {
  #summary: SessionSummary;
  #wasComplete = $state(false);
  #wasClosed = $state(false);
  transcript = $state.raw<Transcript>([]);
  readonly sections = $derived.by(() => {
    const { kind, result_section_types } = this.summary;
    return withdrawn(sectionsOf(this.transcript, result_section_types), kind);
  });
  readonly floor = new Floor();
  /** Whether the stored turns are in the transcript, and not only those that events brought. */
  loaded = $state(false);
  loadError = $state<string | null>(null);
  /** This window's run of the session. */
  run = $state<"none" | "going" | "stopping">("none");
  /** Its place among the runs that wait, from 1. */
  queued = $state<number | null>(null);
  stages = $state.raw<Stage[]>([]);
  secondsLeft = $state<number | null>(null);
  runError = $state.raw<Failure | null>(null);
  /** What the user has typed, in a dialogue or as an answer, and not yet sent. */
  unsent = $state("");
  /** The id of the seat that a follow-up goes to. */
  addressee = $state<string | null>(null);
  /** What they have filled in on how it went, and not yet kept. */
  untold = $state<Outcome>({ option: null, chose: "", went: "" });
  /** Whether the dialog for that is open. */
  telling = $state(false);
  readonly reading = new Reading();
  #correction = $state.raw<{ of: string | null; text: string } | null>(null);
  /** A word was queued during this window's run, and nobody has spoken since. */
  wordPending = $state(false);
  /** The note that the user's words called for, and how many the transcript had before them. */
  calledFor = $state.raw<{ note: string; after: number } | null>(null);
  /** When `summary` was known to be true, by the clock of `Sessions`. */
  asOf = 0;
  stagesAsOf = 0;

  constructor(summary: SessionSummary) {
    this.#summary = $state.raw(summary);
  }

  get summary(): SessionSummary {
    return this.#summary;
  }

  set summary(summary: SessionSummary) {
    const { status, pending } = this.#summary;
    this.#wasComplete ||= status === "complete";
    this.#wasClosed ||= pending.some(({ word }) => word === "close");
    if (isOver(summary.status) && this.run !== "none") this.#giveBack(pending);
    this.#summary = summary;
  }

  /** Words that came too late for the debate are kept, as the beginning of a follow-up. */
  #giveBack(words: Word[]): void {
    const unheard = words.flatMap((word) => ("text" in word ? [word.text] : []));
    if (unheard.length > 0) this.unsent = [...unheard, this.unsent].join("\n").trim();
  }

  /** Whether the user has closed it. */
  get #closed(): boolean {
    return this.#wasClosed || this.summary.pending.some(({ word }) => word === "close");
  }

  /** The words whose effect is yet to come. No round is promised that would not be held. */
  get steering(): Word[] {
    const words = this.summary.pending.filter(({ word }) => word !== "close");
    const due = words.filter(({ word }) => word !== "extend" || !(this.#closed || this.dropped));
    return this.#closed && !this.concluded ? [...due, { word: "close" }] : due;
  }

  /** As many as were held, once it is over. Until then, as many as are planned now. */
  get rounds(): number {
    const known = Math.max(0, ...this.stages.map(({ round }) => round ?? 0));
    return known > 0 || isOver(this.summary.status) ? known : this.summary.rounds;
  }

  /** Whether it has its result. It keeps that while a follow-up runs. */
  get concluded(): boolean {
    const { status } = this.summary;
    return (
      status === "complete" || this.#wasComplete || this.sections.at(-1)?.type === "afterwards"
    );
  }

  /** One that was closed before it began has none. */
  get hasResult(): boolean {
    const { result_section_types: types } = this.summary;
    return (
      this.concluded && this.transcript.some(({ place }) => types.includes(place.section_type))
    );
  }

  /** A panel's pictures help while it runs. A talk's would only stand between its turns. */
  get pictured(): boolean {
    const due = this.concluded || isPanel(this.summary.kind);
    return due && !this.dropped && hasPictures(this.transcript);
  }

  /** A seat's index at the table, which gives it its colour and mark, or -1. */
  placeOf(seat: string | null): number {
    return this.summary.seats.findIndex(({ id }) => id === seat);
  }

  /** What a seat's mark shows. In a conversation, a seat's id is that of its persona. */
  markOf(seat: string): { name: string; persona: string | null; place: number } {
    const { seats, kind } = this.summary;
    const place = this.placeOf(seat);
    return { name: seats[place]?.name ?? seat, persona: isPanel(kind) ? null : seat, place };
  }

  /** Whether it is complete, and no seat is answering. */
  get atRest(): boolean {
    return this.status === "complete" && this.run === "none";
  }

  /** Whether it ended in a decision that the user can come back to. */
  get revisitable(): boolean {
    const { kind } = this.summary;
    return (kind === "encounter" || kind === "dialogue") && this.hasResult && !this.dropped;
  }

  get lastOutcome(): Turn | undefined {
    return this.transcript.filter(({ detail }) => detail?.type === "outcome").at(-1);
  }

  /** The note on where to find help, until the transcript has it. A run may be long in coming. */
  get care(): string | null {
    const { calledFor, transcript } = this;
    return calledFor && careNotes(transcript) <= calledFor.after ? calledFor.note : null;
  }

  /** Whether the debate has given way to care for the user. */
  get dropped(): boolean {
    return isDropped(this.summary.kind, this.transcript);
  }

  /** Whether it has rounds, to which one could be added. */
  get extendable(): boolean {
    const added = this.steering.filter(({ word }) => word === "extend").length;
    return this.summary.kind !== "review" && !this.dropped && this.rounds + added < ROUNDS.max;
  }

  /** Whether there is still some debate ahead that a word could change. */
  get steerable(): boolean {
    const { stages, runsElsewhere } = this;
    // Only a dialogue goes on listening once its debate is dropped.
    const closing =
      (this.dropped && this.summary.kind !== "dialogue") ||
      this.#closed ||
      stages.some((stage) => stage.closing && stage.state !== "pending");
    return !this.concluded && !closing && !runsElsewhere && !this.stranded;
  }

  /** Whether the user has typed or corrected anything that only this window holds. */
  get hasUnsent(): boolean {
    const typed = [this.unsent, this.untold.chose, this.untold.went].join("").trim();
    return typed !== "" || this.draft !== (this.summary.waiting_draft ?? "");
  }

  /** Hands over what the user has typed, if anything, and then clears it. */
  async send(deliver: (text: string) => Promise<void>): Promise<boolean> {
    const typed = this.unsent;
    if (typed.trim() === "") return false;
    await deliver(typed.trim());
    // Only what was sent goes: the user may have typed on.
    if (this.unsent.startsWith(typed)) this.unsent = this.unsent.slice(typed.length);
    return true;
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

  /** Whether an earlier version left its debate unfinished, so that it can only be run again. */
  get stranded(): boolean {
    return this.summary.earlier_version && this.status === "paused" && !this.concluded;
  }

  /** Whether this window can pause it, or resume it. */
  get pausable(): boolean {
    const underWay = this.status === "running" || this.status === "paused";
    return underWay && !this.runsElsewhere && !this.stranded;
  }

  get runsElsewhere(): boolean {
    return this.run === "none" && this.summary.status === "running";
  }
}
