import type { Backend } from "../backend";
import { given } from "../request";
import type { Kind, LibraryPage, Status } from "../types";
import { Resource } from "./resource.svelte";

const PAGE = 30;

/** A search of the sessions. It outlasts its screen, so that the user can come back to it. */
export class Library {
  words = $state("");
  kind = $state<Kind | "">("");
  status = $state<Status | "">("");
  readonly page: Resource<LibraryPage>;
  #limit = PAGE;
  #limitFor = "";

  constructor(backend: Backend) {
    this.page = new Resource(() => {
      const { query } = this;
      if (JSON.stringify(query) !== this.#limitFor) this.#limit = PAGE;
      this.#limitFor = JSON.stringify(query);
      return backend.library({ ...query, limit: this.#limit });
    });
  }

  get query() {
    return {
      words: given(this.words),
      kind: this.kind || undefined,
      status: this.status || undefined,
    };
  }

  get narrowed(): boolean {
    return Object.values(this.query).some(Boolean);
  }

  more(): Promise<void> {
    this.#limit += PAGE;
    return this.page.load();
  }

  clear(): void {
    this.words = this.kind = this.status = "";
  }
}
