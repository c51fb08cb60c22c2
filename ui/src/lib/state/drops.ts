type Taker = (paths: string[]) => unknown;

/** Hands the files that are dropped on the window to the screen that wants them. */
export class Drops {
  #taker: Taker | null = null;

  /** Gives the way to withdraw it: `$effect(() => drops.on(…))`. */
  on(taker: Taker): () => void {
    this.#taker = taker;
    return () => {
      if (this.#taker === taker) this.#taker = null;
    };
  }

  /** Whether any screen wanted them. */
  give(paths: string[]): boolean {
    this.#taker?.(paths);
    return this.#taker !== null;
  }
}
