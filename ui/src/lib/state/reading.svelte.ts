import { SvelteSet } from "svelte/reactivity";
import { filtered, type Filter } from "../findings";
import type { Finding } from "../types";

/** How the user is reading a debate or a review. It outlasts the screen. */
export class Reading {
  /** The keys of the turns of which only the first lines show. */
  readonly folded = new SvelteSet<string>();
  view = $state<"findings" | "transcript">("transcript");
  filter = $state<Filter>({ voice: "", severity: "" });
  /** A new object for each choice, so that a second one leads back to the passage. */
  chosen = $state.raw<Finding | null>(null);
  /** The name of the work's file on show. Null stands for the first. */
  file = $state<string | null>(null);

  fold(keys: string[]): void {
    for (const key of keys) this.folded.add(key);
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
