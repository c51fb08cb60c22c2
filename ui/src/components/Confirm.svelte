<script lang="ts">
  import type { Snippet } from "svelte";
  import FormDialog from "./FormDialog.svelte";

  interface Props {
    title: string;
    verb: string;
    testid: string;
    work: () => Promise<void> | void;
    onclose: () => void;
    children: Snippet;
  }
  const { children, ...dialog }: Props = $props();
</script>

<FormDialog {...dialog} danger>
  <p>{@render children()}</p>
</FormDialog>
