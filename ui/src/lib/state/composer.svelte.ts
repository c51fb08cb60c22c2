import { emptyDraft } from "../draft";

export class Composer {
  draft = $state(emptyDraft());

  clear(): void {
    this.draft = emptyDraft();
  }
}
