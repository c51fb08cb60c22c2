import { onMount } from "svelte";
import { messageOf } from "../failure";

/** A value read from the backend. The old one stays on show while it is read again. */
export class Resource<T> {
  value = $state.raw<T | null>(null);
  error = $state<string | null>(null);
  readonly #read: () => Promise<T>;
  #latest = 0;
  #loading = Promise.resolve();

  constructor(read: () => Promise<T>) {
    this.#read = read;
  }

  /** Resolves once the newest reply is in, even if that is to a later call. */
  load(): Promise<void> {
    const ticket = ++this.#latest;
    this.#loading = this.#load(ticket).then(() =>
      ticket === this.#latest ? undefined : this.#loading,
    );
    return this.#loading;
  }

  async #load(ticket: number): Promise<void> {
    try {
      const value = await this.#read();
      if (ticket !== this.#latest) return;
      this.value = value;
      this.error = null;
    } catch (error) {
      if (ticket === this.#latest) this.error = messageOf(error);
    }
  }
}

/** One that belongs to a component, and is first read when that appears. */
export function readOnMount<T>(read: () => Promise<T>): Resource<T> {
  const resource = new Resource(read);
  onMount(() => void resource.load());
  return resource;
}
