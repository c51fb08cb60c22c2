<script lang="ts">
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Turn } from "../../../lib/transcript";

  const { lines, session }: { lines: { turn: Turn; text: string }[]; session: Session } = $props();
</script>

<ul>
  {#each lines as { turn, text } (turn.place.key)}
    {const { key, seat, speaker, section } = $derived(turn.place)}
    <li data-tone={session.placeOf(seat)}>
      <button type="button" data-testid="behind" onclick={() => session.reading.show(key)}>
        <span class="hint"><strong class="toned">{speaker}</strong> · {section} →</span>
        <span class="prose">{text}</span>
      </button>
    </li>
  {/each}
</ul>

<style>
  button {
    display: grid;
    width: 100%;
    padding: 0.4rem 0.75rem;
    border-left: 2px solid var(--tone);
    outline-offset: -2px;
  }
  button:hover {
    background: var(--shelf);
  }
  li + li {
    margin-top: 0.25rem;
  }
  .hint {
    font-size: 0.75rem;
  }
  .prose {
    font-size: 0.875rem;
    line-height: 1.5;
  }
</style>
