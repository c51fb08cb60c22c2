<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Button from "../../../components/Button.svelte";
  import type { Reading } from "../../../lib/state/reading.svelte";
  import type { Finding } from "../../../lib/types";

  interface Props {
    finding: Finding;
    /** Undefined where the work does not stand beside it. */
    chosen?: boolean;
    reading: Reading;
  }
  const { finding, chosen, reading }: Props = $props();

  const { number, kind, severity, span, problem, against, working, replacement } =
    $derived(finding);
  const reasons = $derived(
    Object.entries({
      Why: finding.why,
      Fix: finding.fix,
      "May already be dealt with at": finding.elsewhere,
    }).filter(([, text]) => text),
  );
  const credits = $derived(
    [
      { name: "Found by", voices: finding.voices },
      { name: "Merged with", voices: finding.merged.map((other) => `F${other}`) },
      { name: "Agreed", voices: finding.agreed },
      { name: "Disagreed", voices: finding.disagreed, dissent: true },
    ].filter(({ voices }) => voices.length > 0),
  );
</script>

<div class={["panel stack", { chosen }]} data-testid="finding" data-severity={severity}>
  <button
    type="button"
    data-testid="choose-finding"
    aria-pressed={chosen}
    onclick={() => reading.choose(finding)}
  >
    <span class="hint">
      <span class="severity eyebrow">{severity}</span>
      F{number} ·
      <span class={{ link: span }}>
        {span ? `${span.file}, ${span.place}` : "about something missing"}
      </span>
    </span>
    <span class="problem prose">{problem}</span>
    {#if span}<span class="quote prose">{span.quote}</span>{/if}
  </button>
  {#if against}
    <p class="hint">
      <span class="term">{kind === "source" ? "Your source says" : "The work also says"}:</span>
      {against.file}, {against.place}
    </p>
    <blockquote class="quote prose" data-testid="against">{against.quote}</blockquote>
  {/if}
  {#if working}
    <p class="prose" data-testid="working"><span class="term hint">Working:</span> {working}</p>
  {/if}
  {#each reasons as [name, text] (name)}
    <p class="prose"><span class="term hint">{name}:</span> {text}</p>
  {/each}
  {#if replacement}
    <p class="ends">
      <span class="term hint">Replace it with:</span>
      <Button
        look="small"
        testid="copy-replacement"
        aria-label="Copy the replacement for F{number}"
        onclick={() => reading.copy("The replacement", replacement)}
      >
        <Copy /> Copy
      </Button>
    </p>
    <p class="replacement prose" data-testid="replacement">{replacement}</p>
  {/if}
  <p class="credits cluster hint" data-testid="finding-credits">
    {#each credits as { name, voices, dissent } (name)}
      <span class={{ bad: dissent }}>
        <span class="term">{name}:</span>
        {voices.join(", ")}
      </span>
    {/each}
  </p>
</div>

<style>
  div {
    gap: 0.4rem;
  }
  div:has(button:hover) {
    border-color: var(--edge);
  }
  div.chosen {
    border-color: var(--accent);
    box-shadow: inset 0 0 0 1px var(--accent);
  }
  button {
    display: grid;
    gap: 0.3rem;
  }
  .severity {
    margin-right: 0.3rem;
  }
  [data-severity="blocker"] .severity {
    padding: 0.1rem 0.4rem;
    border-radius: 0.25rem;
    background: var(--bad-wash);
    color: var(--bad);
  }
  [data-severity="major"] .severity {
    color: var(--accent);
  }
  .problem {
    font-weight: 560;
    line-height: 1.45;
  }
  p.prose,
  .quote {
    font-size: 0.875rem;
    line-height: 1.5;
  }
  .quote {
    padding-left: 0.7rem;
    border-left: 2px solid var(--edge);
    color: var(--muted);
    font-style: italic;
    white-space: normal;
  }
  .replacement {
    padding-left: 0.7rem;
    border-left: 2px solid var(--good);
  }
  .term {
    font-weight: 600;
  }
  .credits {
    gap: 0 0.9rem;
  }
</style>
