import { failureOf } from "../failure";
import type { Failure, Preview, RunOptions, SessionView } from "../types";

const PAUSE_MS = 500;

/** Keeps a preview of the debate or review that a form describes, and makes the session. */
export class Planner<Request extends { run: RunOptions }> {
  /** The last good one. It stays while the next is made, so that the form holds still. */
  preview = $state.raw<Preview | null>(null);
  failure = $state.raw<Failure | null>(null);
  busy = $state(false);

  readonly #preview: (request: Request) => Promise<Preview>;
  readonly #create: (request: Request) => Promise<SessionView>;
  #wanted: Request | null = null;
  #latest = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** A preview reads every file, so only one is made at a time. */
  #queue = Promise.resolve();

  constructor(
    preview: (request: Request) => Promise<Preview>,
    create: (request: Request) => Promise<SessionView>,
  ) {
    this.#preview = preview;
    this.#create = create;
  }

  /** Null when there is nothing to preview. */
  want(request: Request | null): void {
    if (JSON.stringify(request) === JSON.stringify(this.#wanted)) return;
    this.#wanted = request;
    this.refresh();
  }

  /** For files that have changed on disk. */
  refresh(): void {
    const request = this.#wanted;
    const ticket = ++this.#latest;
    clearTimeout(this.#timer);
    this.failure = null;
    this.busy = request !== null;
    if (request === null) {
      this.preview = null;
      return;
    }
    this.#timer = setTimeout(() => {
      this.#queue = this.#queue.then(() => this.#ask(request, ticket));
    }, PAUSE_MS);
  }

  async create(request: Request): Promise<SessionView> {
    try {
      return await this.#create(await this.#fitted(request));
    } catch (error) {
      // The form has an offer to make for these.
      const failure = failureOf(error);
      if (failure.code === "bad_config" || failure.code === "no_adversary") this.failure = failure;
      throw error;
    }
  }

  async #ask(request: Request, ticket: number): Promise<void> {
    if (ticket !== this.#latest) return;
    try {
      const preview = await this.#preview(await this.#fitted(request));
      if (ticket === this.#latest) this.preview = preview;
    } catch (error) {
      if (ticket === this.#latest) this.failure = failureOf(error);
    }
    if (ticket === this.#latest) this.busy = false;
  }

  /** Another depth, config or cast has other seats, and a model for one that is gone lapses. */
  async #fitted(request: Request): Promise<Request> {
    const { seat_models: chosen, ...run } = request.run;
    if (!chosen) return request;
    const { seats } = await this.#preview({ ...request, run });
    const kept = Object.entries(chosen).filter(([seat]) => seats.some(({ id }) => id === seat));
    return { ...request, run: { ...run, seat_models: Object.fromEntries(kept) } };
  }
}
