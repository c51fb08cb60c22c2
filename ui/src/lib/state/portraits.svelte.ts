import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { Backend } from "../backend";
import type { PersonaView } from "../types";

/** The personas' pictures, each fetched when it is first shown, once for all the places that show it. */
export class Portraits {
  /** By a persona's id. It is empty while the picture is on its way, or if it cannot be had. */
  readonly #urls = new SvelteMap<string, string>();
  readonly #pictured = new SvelteSet<string>();
  readonly #backend: Backend;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  of(id: string | null | undefined): string | undefined {
    return this.#urls.get(id ?? "") || undefined;
  }

  /** In an effect, this runs again when the personas change. */
  async want(id: string | null | undefined): Promise<void> {
    if (id && this.#pictured.has(id) && !this.#urls.has(id)) await this.#fetch(id);
  }

  /** Keeps the pictures of just these. */
  follow(personas: PersonaView[]): void {
    const pictured = personas.filter(({ has_portrait }) => has_portrait).map(({ id }) => id);
    for (const id of [...this.#pictured]) if (!pictured.includes(id)) this.#forget(id);
    for (const id of pictured) this.#pictured.add(id);
  }

  #forget(id: string): void {
    URL.revokeObjectURL(this.#urls.get(id) ?? "");
    this.#urls.delete(id);
    this.#pictured.delete(id);
  }

  async #fetch(id: string): Promise<void> {
    this.#urls.set(id, "");
    const bytes = await this.#backend.personaPortrait(id).catch(() => null);
    if (bytes === null || this.#urls.get(id) !== "") return;
    this.#urls.set(
      id,
      URL.createObjectURL(new Blob([new Uint8Array(bytes)], { type: "image/png" })),
    );
  }
}
