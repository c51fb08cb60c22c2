import { messageOf } from "../failure";

/** The work behind a button: one attempt at a time, its failure kept to be shown in place. */
export class Action {
  busy = $state(false);
  error = $state<string | null>(null);

  async run(work: () => Promise<void>): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    this.error = null;
    try {
      await work();
    } catch (error) {
      this.error = messageOf(error);
    } finally {
      this.busy = false;
    }
  }
}
