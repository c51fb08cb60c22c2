import type { Backend } from "../backend";
import { emptyDesign } from "../design";
import { aboutOf, emptyDraft, seatFor, SIDES, type DraftSeat } from "../draft";
import { findingsOf } from "../findings";
import type { TalkKind } from "../kinds";
import { isPanel, type PanelKind } from "../panel";
import { emptyReview } from "../review";
import type { Intake, PersonaView } from "../types";
import { Resource } from "./resource.svelte";
import type { Session } from "./session.svelte";

export class Composer {
  draft = $state(emptyDraft());
  design = $state(emptyDesign());
  review = $state(emptyReview());
  /** Null while nothing is written. */
  readonly intake: Resource<Intake | null>;
  /** Whether the situation has been needed, and so stands beside the question. */
  asksSituation = $state(false);
  #panel = $state<PanelKind | null>(null);

  constructor(backend: Backend) {
    this.intake = new Resource(async () => {
      const question = this.draft.question.trim();
      const about = aboutOf(this.draft).trim();
      return question || about ? backend.intake(question, about) : null;
    });
  }

  /** The kind whose form is on show. */
  get kind(): TalkKind | PanelKind {
    return this.#panel ?? this.draft.kind;
  }

  set kind(kind: TalkKind | PanelKind) {
    this.#panel = isPanel(kind) ? kind : null;
    if (!isPanel(kind)) this.draft.kind = kind;
    this.#seatSuggested();
  }

  /** The model that is picked in the form on show. */
  get model(): string | null {
    return this.#run.model;
  }

  set model(model: string | null) {
    this.#run.model = model;
  }

  get #run(): { model: string | null } {
    if (this.#panel === null) return this.draft;
    return this.#panel === "debate" ? this.design.run : this.review.run;
  }

  /** Whether any form holds words of the user's. */
  get hasUnsent(): boolean {
    const { question, about, passage } = this.draft;
    return [question, about, passage, this.design.problem, this.review.ask].join("").trim() !== "";
  }

  get unanchored(): boolean {
    return this.draft.kind === "encounter" && this.intake.value?.anchored === false;
  }

  /** Asks what the words so far call for: a situation, and thinkers. */
  async consult(): Promise<void> {
    await this.intake.load();
    this.#seatSuggested();
  }

  pick(seats: DraftSeat[]): void {
    this.draft.seats = seats;
    this.draft.picked = true;
  }

  unpick(): void {
    this.draft.picked = false;
    this.#seatSuggested();
  }

  /** A suggested thinker who is given a model stays, whatever is typed next. */
  giveModel(seat: DraftSeat, model: string | null): void {
    seat.model = model;
    if (this.draft.seats.includes(seat)) this.draft.picked = true;
  }

  #seatSuggested(): void {
    const { picked, kind, seats } = this.draft;
    if (picked) return;
    const suggested = this.intake.value?.suggested ?? [];
    this.draft.seats = suggested
      .slice(0, kind === "dialogue" ? 1 : undefined)
      .map(({ id }) => seats.find(({ persona }) => persona === id) ?? seatFor(id));
  }

  /** A persona that is gone or unreadable has no card, and so could never be unpicked. */
  unseatMissing(personas: PersonaView[]): void {
    const able = personas.filter(({ problem }) => problem === null).map(({ id }) => id);
    this.draft.seats = this.draft.seats.filter(({ persona }) => able.includes(persona));
    for (const { id, usual } of SIDES) {
      const side = this.draft.sides[id];
      if (!able.includes(side.persona)) side.persona = usual;
    }
  }

  /** Turns the review form to a new draft of what `session` reviewed. What is filled in stays. */
  reviewAgain({ id, summary, transcript }: Session): void {
    const { findings, ranked } = findingsOf(transcript);
    const { earlier } = this.review;
    this.review.earlier = {
      id,
      title: summary.title,
      recommendations: ranked ? findings : [],
      dismissed: earlier?.id === id ? earlier.dismissed : [],
    };
    this.kind = "review";
  }

  clear(): void {
    this.draft = emptyDraft();
    this.asksSituation = false;
    void this.consult();
  }
}
