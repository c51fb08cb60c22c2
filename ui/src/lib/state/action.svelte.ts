import { failureOf } from "../failure";
import type { Failure } from "../types";

/** The work behind a button: one attempt at a time, its failure kept to be shown in place. */
export class Action {
  busy = $state(false);
  error = $state.raw<Failure | null>(null);

  async run(work: () => Promise<void>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = null;
    try {
      await work();
    } catch (error) {
      this.error = failureOf(error);
    } finally {
      this.busy = false;
    }
  }
}
