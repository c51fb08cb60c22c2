type Store = Pick<Storage, "getItem" | "setItem">;

const ITEM = "sessions-under-way";

/** The sessions that were running or queued when the window last closed, in that order. */
export class CutShort {
  ids = $state.raw<string[]>([]);
  readonly #store: () => Store;

  /** Takes a function, because even naming `localStorage` can throw. */
  constructor(store: () => Store) {
    this.#store = store;
    try {
      this.ids = store().getItem(ITEM)?.split(" ").filter(Boolean) ?? [];
    } catch {
      // They are then merely paused.
    }
  }

  /** Those that have not been seen to stay on record, behind those that are under way now. */
  note(underWay: string[]): void {
    const left = this.ids.filter((id) => !underWay.includes(id));
    if (left.length < this.ids.length) this.ids = left;
    try {
      this.#store().setItem(ITEM, [...underWay, ...left].join(" "));
    } catch {
      // The same.
    }
  }
}
