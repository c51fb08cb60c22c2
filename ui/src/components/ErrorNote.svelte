<script lang="ts">
  const { message, retry }: { message: string | null | undefined; retry?: () => unknown } =
    $props();
</script>

{#if message}
  <div role="alert" data-testid="error">
    <p>{message}</p>
    {#if retry}<button type="button" class="link" onclick={() => retry()}>Try again</button>{/if}
  </div>
{/if}

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0.25rem 1rem;
    padding: 0.6rem 0.85rem;
    border-radius: var(--radius);
    background: var(--bad-wash);
    color: var(--bad);
  }
  p {
    white-space: pre-wrap;
  }
  button {
    color: inherit;
  }
</style>
