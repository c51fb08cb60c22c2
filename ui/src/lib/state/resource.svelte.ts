import { messageOf } from "../failure";

/** A value read from the backend. The old one stays on show while it is read again. */
export class Resource<T> {
  value = $state.raw<T | null>(null);
  error = $state<string | null>(null);
  readonly #read: () => Promise<T>;
  #latest = 0;

  constructor(read: () => Promise<T>) {
    this.#read = read;
  }

  async load(): Promise<void> {
    const ticket = ++this.#latest;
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
