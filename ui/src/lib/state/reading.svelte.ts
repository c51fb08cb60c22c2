import { tick } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { backend } from "../backend";
import type { Bookmark } from "../bookmark";
import { messageOf } from "../failure";
import { filtered, type Filter } from "../findings";
import { reveal } from "../reveal";
import { anchorOf, type Turn } from "../transcript";
import type { Finding, TurnView } from "../types";

const GLIMPSE_MS = 4000;

/** How the user is reading a session. It outlasts the screen. */
export class Reading {
  /** The keys of the turns of which only the key line shows. */
  readonly folded = new SvelteSet<string>();
  /** Those that have been folded before. If one is open, the user wants it so. */
  readonly #settled = new SvelteSet<string>();
  /** Whether the view keeps to the end of the transcript. */
  following = $state(true);
  /** Where the reader is, when it does not. Null is the top. */
  bookmark: Bookmark | null = null;
  resultShown = false;
  /** The key of the turn that the user was last led to. */
  marked = $state<string | null>(null);
  /** The dialog that is open on a turn. */
  asked = $state.raw<{ what: "prompt" | "redo" | "branch"; turn: TurnView } | null>(null);
  /** What has just been done, such as a copy or an export. */
  message = $state<string | null>(null);
  view = $state<"findings" | "transcript">("transcript");
  filter = $state<Filter>({ voice: "", severity: "" });
  /** A new object for each choice, so that a second one leads back to the passage. */
  chosen = $state.raw<Finding | null>(null);
  /** The name of the work's file on show. Null stands for the first. */
  file = $state<string | null>(null);

  fold(keys: string[]): void {
    for (const key of keys) this.folded.add(key);
  }

  /** Folds those that the user has not unfolded. */
  settle(keys: string[]): void {
    const fresh = keys.filter((key) => !this.#settled.has(key));
    for (const key of fresh) this.#settled.add(key);
    this.fold(fresh);
  }

  /** Leads to a part of the transcript, by its element's id. */
  async goTo(id: string): Promise<void> {
    this.view = "transcript";
    await tick();
    reveal(id);
  }

  /** Leads to a turn, unfolded and marked. */
  async show(key: string): Promise<void> {
    this.#settled.add(key);
    this.folded.delete(key);
    this.marked = key;
    await this.goTo(anchorOf(key));
  }

  /** Those of a turn's or a remark's element, by which it is found and led to. */
  attributesOf({ place, isRemark }: Turn) {
    return {
      id: anchorOf(place.key),
      tabindex: -1,
      "data-testid": isRemark ? "remark" : "turn",
      "data-seat": place.seat,
      "data-phase": place.phase,
      "data-marked": this.marked === place.key,
    };
  }

  /** `what` names it in the message, such as "The result". */
  async copy(what: string, text: string | Promise<string>): Promise<void> {
    const copied = `${what} is copied.`;
    try {
      await backend.copy(await text);
      this.message = copied;
      setTimeout(() => this.message === copied && (this.message = null), GLIMPSE_MS);
    } catch (error) {
      this.message = `${what} could not be copied: ${messageOf(error)}`;
    }
  }

  toggle(key: string): void {
    if (!this.folded.delete(key)) this.folded.add(key);
  }

  choose(finding: Finding): void {
    this.view = "findings";
    this.chosen = { ...finding };
    this.file = finding.span?.file ?? this.file;
    // One that is chosen in the transcript may be one that the filter hides.
    if (filtered([finding], this.filter).length === 0) this.filter = { voice: "", severity: "" };
  }
}
