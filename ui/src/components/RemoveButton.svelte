<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import Confirm from "./Confirm.svelte";

  interface Props {
    name: string;
    testid: string;
    /** Only an icon, for an item of a list. */
    compact?: boolean;
    work: () => Promise<void>;
    /** What would be lost. */
    children: Snippet;
  }
  const { name, testid, compact = false, ...dialog }: Props = $props();

  let asking = $state(false);
  const onclick = () => (asking = true);
  const onclose = () => (asking = false);
</script>

{#if compact}
  <Button icon={Trash} {testid} title="Remove" aria-label="Remove {name}" {onclick} />
{:else}
  <Button {testid} {onclick}>Remove</Button>
{/if}

{#if asking}
  <Confirm title="Remove {name}?" verb="Remove" testid="confirm-remove" {onclose} {...dialog} />
{/if}
