import type { Backend } from "../backend";
import { failureOf, wasStopped } from "../failure";
import { Action } from "./action.svelte";
import type { UnsavedFiles } from "./unsaved-files.svelte";

/** Has a model write the new persona's file. That is slow, so it goes on behind other screens. */
export class PersonaDrafter extends Action {
  name = $state("");
  description = $state("");
  /** Null until the user picks one. */
  model = $state<string | null>(null);
  readonly #backend: Backend;
  readonly #files: UnsavedFiles;

  constructor(backend: Backend, files: UnsavedFiles) {
    super();
    this.#backend = backend;
    this.#files = files;
  }

  draft(usualModel: string | undefined): Promise<void> {
    return this.run(async () => {
      const model = this.model ?? usualModel;
      if (model === undefined) throw new Error("Drafting needs a model. Get one under “Models”.");
      try {
        const source = await this.#backend.draftPersona(
          this.name.trim(),
          this.description.trim(),
          model,
        );
        this.#files.set(null, source);
      } catch (error) {
        if (!wasStopped(error)) throw error;
      }
    });
  }

  async stop(): Promise<void> {
    try {
      await this.#backend.stopAside();
    } catch (error) {
      this.error = failureOf(error);
    }
  }
}
