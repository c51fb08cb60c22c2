<script lang="ts">
  import Button from "../components/Button.svelte";
  import { notices } from "../lib/app";
</script>

<div class="notices" aria-live="polite">
  {#each notices.texts as text (text)}
    <div class="notice ends">
      <p>{text}</p>
      <Button look="link" onclick={() => notices.dismiss(text)}>Dismiss</Button>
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
    padding: 0.55rem 1.25rem;
    border-bottom: 1px solid var(--rule);
    background: var(--shelf);
  }
</style>
