import { SvelteMap } from "svelte/reactivity";

type Store = Pick<Storage, "getItem" | "setItem">;

/**
 * Edits to personas or casts, by id, or under null for one not yet created. They outlast the screen
 * and, where the web view has storage, the window.
 */
export class UnsavedFiles {
  readonly #texts = new SvelteMap<string | null, string>();
  readonly #store: () => Store;
  readonly #item: string;

  /** Takes a function, because even naming `localStorage` can throw. */
  constructor(store: () => Store, item: string) {
    this.#store = store;
    this.#item = item;
    try {
      const kept = JSON.parse(store().getItem(item) ?? "[]") as [string | null, unknown][];
      for (const [id, text] of kept) if (typeof text === "string") this.#texts.set(id, text);
    } catch {
      // What cannot be read must not keep the window from opening.
    }
  }

  has(id: string | null): boolean {
    return this.#texts.has(id);
  }

  get(id: string | null): string | undefined {
    return this.#texts.get(id);
  }

  set(id: string | null, text: string): void {
    this.#texts.set(id, text);
    this.#keep();
  }

  discard(id: string | null): void {
    if (this.#texts.delete(id)) this.#keep();
  }

  #keep(): void {
    try {
      this.#store().setItem(this.#item, JSON.stringify([...this.#texts]));
    } catch {
      // The text is still in memory, and still marked as unsaved.
    }
  }
}
