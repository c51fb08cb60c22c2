import type { Backend } from "../backend";
import { emptyDesign } from "../design";
import { aboutOf, emptyDraft, seatFor, SIDES, type Kind } from "../draft";
import { isPanel, withPaths, type PanelKind } from "../panel";
import { emptyReview } from "../review";
import type { Intake, PersonaView } from "../types";
import { Resource } from "./resource.svelte";

export class Composer {
  draft = $state(emptyDraft());
  design = $state(emptyDesign());
  review = $state(emptyReview());
  /** Null while nothing is written. */
  readonly intake: Resource<Intake | null>;
  #panel = $state<PanelKind | null>(null);

  constructor(backend: Backend) {
    this.intake = new Resource(async () => {
      const question = this.draft.question.trim();
      const about = aboutOf(this.draft).trim();
      return question || about ? backend.intake(question, about) : null;
    });
  }

  /** The kind whose form is on show. */
  get kind(): Kind | PanelKind {
    return this.#panel ?? this.draft.kind;
  }

  set kind(kind: Kind | PanelKind) {
    this.#panel = isPanel(kind) ? kind : null;
    if (!isPanel(kind)) this.draft.kind = kind;
  }

  /** False if the form on show has no use for files. */
  takeDropped(paths: string[]): boolean {
    const { design, review, kind } = this;
    if (kind === "debate") design.sources = withPaths(design.sources, paths);
    if (kind === "review") review.work = withPaths(review.work, paths);
    return isPanel(kind);
  }

  /** The questions change as the user writes. One with an answer stays, as its answer is sent. */
  get questions(): string[] {
    const asked = this.intake.value?.questions ?? [];
    const earlier = Object.keys(this.draft.answers).filter((other) => !asked.includes(other));
    return [...asked, ...earlier];
  }

  /** One who is seated already keeps the model chosen for that seat. */
  seat(personas: PersonaView[]): void {
    const { seats } = this.draft;
    this.draft.seats = personas.map(
      ({ id }) => seats.find(({ persona }) => persona === id) ?? seatFor(id),
    );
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

  clear(): void {
    this.draft = emptyDraft();
    void this.intake.load();
  }
}
