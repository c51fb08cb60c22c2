<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Columns from "@lucide/svelte/icons/columns-2";
  import Fold from "@lucide/svelte/icons/chevrons-down-up";
  import Unfold from "@lucide/svelte/icons/chevrons-up-down";
  import Button from "../../../components/Button.svelte";
  import { commands } from "../../../lib/app";
  import { findingsOf } from "../../../lib/findings";
  import { capitalized, formatEstimate } from "../../../lib/format";
  import { foldable, sectionAnchor, sectionOf } from "../../../lib/outline";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const { reading, sections, concluded } = $derived(session);
  const long = $derived(foldable(sections));
  const allFolded = $derived(long.length > 0 && long.every((key) => reading.folded.has(key)));
  const found = $derived(findingsOf(session.transcript).findings.length);

  /** The plan while it runs, and afterwards the contents. */
  const stops = $derived.by(() => {
    const placed = session.stages
      .filter((stage) => !stage.sections.includes("afterwards"))
      .map((stage) => {
        const section = sectionOf(stage, sections);
        return { ...stage, section, anchor: section && sectionAnchor(section) };
      });
    const glance = session.pictured
      ? [{ title: "At a glance", anchor: "pictures", state: null }]
      : [];
    if (!concluded) return [...glance, ...placed];
    const result = sections.some(({ isResult }) => isResult);
    const afterwards = sections.find(({ type }) => type === "afterwards");
    return [
      ...(result ? [{ title: "Result", anchor: "result" }] : []),
      ...glance,
      ...placed.filter(({ section }) => section && !section.isResult),
      ...(afterwards ? [{ title: afterwards.title, anchor: sectionAnchor(afterwards) }] : []),
    ].map(({ title, anchor }) => ({ title, anchor, state: null }));
  });

  function foldAll() {
    if (allFolded) reading.folded.clear();
    else reading.fold(long);
  }

  function keepInView(stop: HTMLElement) {
    const list = stop.parentElement;
    if (list) list.scrollLeft = stop.offsetLeft - (list.clientWidth - stop.offsetWidth) / 2;
  }

  $effect(() => commands.on("fold-all", foldAll));
</script>

<nav class="beside" aria-label={concluded ? "Contents" : "Stages"}>
  <!-- A long plan scrolls, and WebKit lets the keyboard scroll only what can take the focus. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <ol tabindex={stops.some(({ anchor }) => anchor) ? undefined : 0}>
    {#each stops as { title, state, anchor }, index (index)}
      <li
        data-testid="stage"
        data-state={state}
        aria-current={state === "running" ? "step" : undefined}
        {@attach state === "running" && keepInView}
      >
        {#snippet name()}
          {#if state === "done"}<Check />{:else if state}<span class="dot"></span>{/if}
          {title}{#if state}<span class="visually-hidden">, {state}</span>{/if}
        {/snippet}
        {#if anchor}
          <button type="button" class="stop beside" onclick={() => reading.goTo(anchor)}>
            {@render name()}
          </button>
        {:else}
          <span class="stop beside">{@render name()}</span>
        {/if}
      </li>
    {/each}
  </ol>
  {#if session.secondsLeft !== null && session.run === "going" && !concluded}
    <p data-testid="time-left">{capitalized(formatEstimate(session.secondsLeft))} left</p>
  {/if}
  {#if session.summary.kind === "review"}
    <button
      type="button"
      class="button quiet"
      data-testid="view-findings"
      aria-pressed={reading.view === "findings"}
      onclick={() => (reading.view = reading.view === "findings" ? "transcript" : "findings")}
    >
      <Columns /> Findings{found > 0 ? ` (${found})` : ""}
    </button>
  {/if}
  {const folding = $derived(allFolded ? "Unfold all turns" : "Fold all turns to their key lines")}
  <Button
    icon={allFolded ? Unfold : Fold}
    testid="fold-all"
    aria-label={folding}
    title={folding}
    aria-disabled={long.length === 0 || reading.view === "findings"}
    onclick={foldAll}
  />
</nav>

<style>
  nav {
    flex: none;
    gap: 0.2rem;
    padding: 0 0.75rem 0.3rem 0.75rem;
    border-bottom: 1px solid var(--rule);
    font-size: 0.8125rem;
  }
  ol {
    position: relative;
    display: flex;
    flex: 1;
    min-width: 0;
    padding-right: 1rem;
    overflow-x: auto;
    outline-offset: -2px;
    color: var(--muted);
    font-size: 0.75rem;
    white-space: nowrap;
    scrollbar-width: none;
    mask-image: linear-gradient(to left, transparent, black 1rem);
  }
  p {
    flex: none;
    margin-right: 0.25rem;
    color: var(--muted);
    font-size: 0.75rem;
  }
  .stop {
    gap: 0.35rem;
    padding: 0.25rem 0.5rem;
    border-radius: 1rem;
    outline-offset: -2px;
  }
  button.stop:hover {
    background: var(--shelf);
    color: var(--ink);
  }
  .stop :global(svg) {
    color: var(--good);
    stroke-width: 2.5;
  }
  .dot {
    width: 0.5rem;
    height: 0.5rem;
    border: 1px solid var(--edge);
    border-radius: 50%;
  }
  [data-state="running"] .stop,
  [aria-pressed="true"] {
    background: var(--accent-wash);
    color: var(--accent);
    font-weight: 560;
  }
  [data-state="running"] .dot {
    border-color: var(--accent);
    background: var(--accent);
  }
</style>
