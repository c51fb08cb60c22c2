<script lang="ts">
  import { onMount } from "svelte";
  import { filtered, SEVERITIES, standsFor, whyNoFindings } from "../../../lib/findings";
  import { capitalized, counted, isOver } from "../../../lib/format";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Finding } from "../../../lib/types";
  import FindingCard from "../details/FindingCard.svelte";

  const { session, findings, ranked }: { session: Session; findings: Finding[]; ranked: boolean } =
    $props();

  let list: HTMLElement;
  const reading = $derived(session.reading);
  const shown = $derived(filtered(findings, reading.filter));
  const over = $derived(session.concluded || isOver(session.status));
  const count = $derived.by(() => {
    if (findings.length === 0) return over ? whyNoFindings(session.transcript) : "No findings yet.";
    const all = counted(findings.length, "finding");
    const part = shown.length < findings.length ? `${shown.length} of ${all}` : all;
    if (ranked) return `${part}, merged and ranked`;
    return over ? part : `${part} so far`;
  });

  const toTop = () => list.scrollTo(0, 0);

  // A finding that was chosen in the transcript brings the reader, and the keyboard, here.
  onMount(() => {
    const chosen = list.querySelector<HTMLElement>("[aria-pressed=true]");
    chosen?.closest("li")?.scrollIntoView({ block: "nearest" });
    if (document.activeElement === document.body) chosen?.focus({ preventScroll: true });
  });
</script>

<section aria-label="Findings">
  <header class="cluster">
    {#if findings.length > 0}
      <select
        class="grow"
        data-testid="filter-voice"
        aria-label="Found by"
        bind:value={reading.filter.voice}
        onchange={toTop}
      >
        <option value="">Every voice</option>
        {#each session.summary.seats as { id, name } (id)}<option value={name}>
            {name}
          </option>{/each}
      </select>
      <select
        class="grow"
        data-testid="filter-severity"
        aria-label="Severity"
        bind:value={reading.filter.severity}
        onchange={toTop}
      >
        <option value="">Every severity</option>
        {#each SEVERITIES as name (name)}<option value={name}>{capitalized(name)}</option>{/each}
      </select>
    {/if}
    <p class="hint" role="status" data-testid="findings-count">{count}</p>
  </header>
  <ol class="stack" data-testid="findings" bind:this={list}>
    {#each shown as finding (finding)}
      <li>
        <FindingCard {finding} chosen={standsFor(finding, reading.chosen)} {reading} />
      </li>
    {/each}
  </ol>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    border-left: 1px solid var(--rule);
    background: var(--shelf);
  }
  header {
    row-gap: 0.3rem;
    padding: 0.5rem 0.85rem;
    font-size: 0.8125rem;
  }
  header p {
    width: 100%;
  }
  ol {
    flex: 1;
    align-content: start;
    padding: 0 0.85rem 1.5rem;
    overflow-y: auto;
  }
</style>
