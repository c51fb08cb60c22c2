<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import type { Earlier } from "../../../lib/review";

  let { earlier = $bindable(), ondrop }: { earlier: Earlier; ondrop: () => void } = $props();
</script>

<section class="stack" aria-labelledby="earlier" data-testid="earlier-review">
  <div class="ends">
    <h2 id="earlier" class="label">A new draft, after “{earlier.title}”</h2>
    <Button look="link" testid="drop-earlier" onclick={ondrop}>Review it afresh</Button>
  </div>
  <p class="hint">
    The same panel reads it.
    {#if earlier.recommendations.length > 0}
      Dismiss any of its recommendations that you do not mean to follow.
    {/if}
  </p>
  {#if earlier.recommendations.length > 0}
    <ul class="rows">
      {#each earlier.recommendations as { number, severity, problem } (number)}
        <li class="ends">
          <p id="earlier-{number}" class="grow prose">
            <span class="hint">F{number} · {severity}</span>
            {problem}
          </p>
          <label class="beside">
            <input
              type="checkbox"
              value={number}
              data-testid="dismiss-{number}"
              aria-label="Dismiss F{number}"
              aria-describedby="earlier-{number}"
              bind:group={earlier.dismissed}
            />
            Dismiss
          </label>
        </li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  ul {
    max-height: 14rem;
    overflow-y: auto;
  }
  li {
    align-items: center;
    padding-block: 0.4rem;
  }
  .prose {
    font-size: 0.875rem;
    white-space: normal;
  }
  label {
    flex: none;
    gap: 0.4rem;
    font-size: 0.8125rem;
  }
</style>
