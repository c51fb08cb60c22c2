import { SvelteMap } from "svelte/reactivity";

type Store = Pick<Storage, "getItem" | "setItem">;

interface Edit {
  text: string;
  /** What the file held when the edit began. */
  base?: string;
  /** As JSON, a form with changes that `text` does not have yet. */
  form?: string;
}

const textOrNone = (kept: unknown) => (typeof kept === "string" ? kept : undefined);

/**
 * Edits to personas or casts, by id, or under null for one not yet created. They outlast the screen
 * and, where the web view has storage, the window.
 */
export class UnsavedFiles {
  readonly #edits = new SvelteMap<string | null, Edit>();
  readonly #store: () => Store;
  readonly #item: string;

  /** Takes a function, because even naming `localStorage` can throw. */
  constructor(store: () => Store, item: string) {
    this.#store = store;
    this.#item = item;
    try {
      const kept = JSON.parse(store().getItem(item) ?? "[]") as [string | null, ...unknown[]][];
      for (const [id, ...parts] of kept) {
        const [text, base, form] = parts.map(textOrNone);
        if (text !== undefined) this.#edits.set(id, { text, base, form });
      }
    } catch {
      // What cannot be read must not keep the window from opening.
    }
  }

  has(id: string | null): boolean {
    return this.#edits.has(id);
  }

  get(id: string | null): string | undefined {
    return this.#edits.get(id)?.text;
  }

  formOf(id: string | null): string | undefined {
    return this.#edits.get(id)?.form;
  }

  /** Whether the file, which now holds `stored`, has changed since its edit began. */
  isOvertaken(id: string | null, stored: string): boolean {
    return (this.#edits.get(id)?.base ?? stored) !== stored;
  }

  /** `stored` is what the file holds, if there is one. */
  set(id: string | null, text: string, stored?: string, form?: string): void {
    this.#edits.set(id, { text, base: this.has(id) ? this.#edits.get(id)?.base : stored, form });
    this.#keep();
  }

  discard(id: string | null): void {
    if (this.#edits.delete(id)) this.#keep();
  }

  #keep(): void {
    try {
      const kept = [...this.#edits].map(([id, { text, base, form }]) => [id, text, base, form]);
      this.#store().setItem(this.#item, JSON.stringify(kept));
    } catch {
      // The text is still in memory, and still marked as unsaved.
    }
  }
}
