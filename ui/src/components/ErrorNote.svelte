<script lang="ts">
  import { asSentences } from "../lib/failure";
  import type { Failure } from "../lib/types";
  import CareAlert from "./CareAlert.svelte";
  import RemedyOffer from "./RemedyOffer.svelte";

  interface Props {
    /** A failure is given whole, so that its note on where to find help comes first. */
    message: Failure | string | null | undefined;
    retry?: () => unknown;
  }
  const { message, retry }: Props = $props();
</script>

{#if message}
  {#if typeof message !== "string"}<CareAlert text={message.care} />{/if}
  <div role="alert" data-testid="error">
    <p>{asSentences(typeof message === "string" ? message : message.message)}</p>
    {#if retry}<button type="button" class="link" onclick={() => retry()}>Try again</button>{/if}
  </div>
  {#if typeof message !== "string" && message.remedy}<RemedyOffer remedy={message.remedy} />{/if}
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
