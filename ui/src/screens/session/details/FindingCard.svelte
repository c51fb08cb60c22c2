<script lang="ts">
  import type { Finding } from "../../../lib/types";

  interface Props {
    finding: Finding;
    /** Undefined where the work does not stand beside it. */
    chosen?: boolean;
    onchoose: () => void;
  }
  const { finding, chosen, onchoose }: Props = $props();

  const { number, severity, span, problem } = $derived(finding);
  const given = (rows: Record<string, string | null>) =>
    Object.entries(rows).filter(([, text]) => text);
  const reasons = $derived(
    given({
      Why: finding.why,
      Fix: finding.fix,
      "May already be dealt with at": finding.elsewhere,
    }),
  );
  const credits = $derived(
    given({
      "Found by": finding.voices.join(", "),
      "Merged with": finding.merged.map((other) => `F${other}`).join(", "),
      Agreed: finding.agreed.join(", "),
      Disagreed: finding.disagreed.join(", "),
    }),
  );
</script>

<div class={["panel stack", { chosen }]} data-testid="finding" data-severity={severity}>
  <button
    type="button"
    data-testid="choose-finding"
    aria-pressed={chosen}
    onclick={() => onchoose()}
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
  {#each reasons as [name, text] (name)}
    <p class="prose"><span class="term hint">{name}:</span> {text}</p>
  {/each}
  <p class="credits cluster hint" data-testid="finding-credits">
    {#each credits as [name, voices] (name)}
      <span class={{ dissent: name === "Disagreed" }}>
        <span class="term">{name}:</span>
        {voices}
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
  .term {
    font-weight: 600;
  }
  .credits {
    gap: 0 0.9rem;
  }
  .dissent {
    color: var(--bad);
  }
</style>
