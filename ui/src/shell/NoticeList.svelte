<script lang="ts">
  import { notices } from "../lib/app";
</script>

<div class="notices" aria-live="polite">
  {#each notices.texts as text (text)}
    <div class="notice">
      <p>{text}</p>
      <button type="button" class="link" onclick={() => notices.dismiss(text)}>Dismiss</button>
    </div>
  {/each}
</div>

<style>
  .notices {
    flex: none;
    max-height: 25vh;
    overflow-y: auto;
  }
  .notice {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 1rem;
    padding: 0.55rem 1.25rem;
    border-bottom: 1px solid var(--rule);
    background: var(--shelf);
  }
</style>
