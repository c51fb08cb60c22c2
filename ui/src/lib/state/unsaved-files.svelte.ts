import { SvelteMap } from "svelte/reactivity";

type Store = Pick<Storage, "getItem" | "setItem">;

/**
 * Edits to personas or casts, by id, or under null for one not yet created. They outlast the screen
 * and, where the web view has storage, the window.
 */
export class UnsavedFiles {
  readonly #texts = new SvelteMap<string | null, string>();
  /** What each file held when its edit began. */
  readonly #bases = new SvelteMap<string | null, string>();
  readonly #store: () => Store;
  readonly #item: string;

  /** Takes a function, because even naming `localStorage` can throw. */
  constructor(store: () => Store, item: string) {
    this.#store = store;
    this.#item = item;
    try {
      const kept = JSON.parse(store().getItem(item) ?? "[]") as [string | null, unknown, unknown][];
      for (const [id, text, base] of kept) {
        if (typeof text === "string") this.#texts.set(id, text);
        if (typeof base === "string") this.#bases.set(id, base);
      }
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

  /** Whether the file, which now holds `stored`, has changed since its edit began. */
  isOvertaken(id: string | null, stored: string): boolean {
    return (this.#bases.get(id) ?? stored) !== stored;
  }

  /** `stored` is what the file holds, if there is one. */
  set(id: string | null, text: string, stored?: string): void {
    if (!this.has(id) && stored !== undefined) this.#bases.set(id, stored);
    this.#texts.set(id, text);
    this.#keep();
  }

  discard(id: string | null): void {
    this.#bases.delete(id);
    if (this.#texts.delete(id)) this.#keep();
  }

  #keep(): void {
    try {
      const kept = [...this.#texts].map(([id, text]) => [id, text, this.#bases.get(id)]);
      this.#store().setItem(this.#item, JSON.stringify(kept));
    } catch {
      // The text is still in memory, and still marked as unsaved.
    }
  }
}
