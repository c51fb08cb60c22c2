import type { Backend } from "../backend";
import { messageOf } from "../failure";
import type { Preferences } from "../types";

const ZOOMS = [70, 80, 90, 100, 110, 125, 150, 175, 200];

/** The user's preferences. A change shows at once, and is taken back if it cannot be saved. */
export class Settings {
  value = $state.raw<Preferences | null>(null);
  error = $state<string | null>(null);
  readonly #backend: Backend;
  #changes = 0;
  /** Reads and writes go in order, so that the last change is the one that is kept. */
  #queue = Promise.resolve();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  load(): Promise<void> {
    return this.#enqueue(() => Promise.resolve());
  }

  change(change: Partial<Preferences>): Promise<void> {
    if (!this.value) return this.load();
    this.value = { ...this.value, ...change };
    this.#changes += 1;
    return this.#enqueue(async () => {
      // Another window or the user's editor may have changed the rest.
      await this.#backend.setPreferences({ ...(await this.#backend.preferences()), ...change });
    });
  }

  /** One step larger or smaller. */
  zoom(direction: 1 | -1): Promise<void> {
    const now = this.value?.zoom ?? 100;
    const beyond = ZOOMS.filter((zoom) => (zoom - now) * direction > 0);
    return this.change({ zoom: beyond.at(direction > 0 ? 0 : -1) ?? now });
  }

  #enqueue(write: () => Promise<void>): Promise<void> {
    const asOf = this.#changes;
    this.#queue = this.#queue.then(async () => {
      let fault = await write().then(() => null, messageOf);
      try {
        const stored = await this.#backend.preferences();
        if (asOf === this.#changes) this.value = stored;
      } catch (error) {
        fault ??= messageOf(error);
      }
      this.error = fault;
    });
    return this.#queue;
  }
}
