<script lang="ts">
  import type { Snippet } from "svelte";
  import Button from "../../../components/Button.svelte";
  import Confirm from "../../../components/Confirm.svelte";

  interface Props {
    /** Such as "debate". */
    what: string;
    apart?: boolean;
    work: () => Promise<void>;
    children: Snippet;
  }
  const { what, apart = false, work, children }: Props = $props();

  let asking = $state(false);
</script>

<Button look="quiet" class={{ apart }} testid="close-session" onclick={() => (asking = true)}>
  {@render children()}
</Button>
{#if asking}
  <Confirm
    title="Close the {what}?"
    verb="Close it"
    testid="confirm-close"
    {work}
    onclose={() => (asking = false)}
  >
    What is left is skipped, and the result is written from what has been said. It cannot be
    reopened, though you can ask a follow-up or branch it.
  </Confirm>
{/if}
