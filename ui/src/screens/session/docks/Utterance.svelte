<script lang="ts">
  import type { HTMLTextareaAttributes } from "svelte/elements";
  import { sends } from "../../../lib/keys";
  import type { Session } from "../../../lib/state/session.svelte";

  interface Props extends HTMLTextareaAttributes {
    session: Session;
    onsend: () => void;
  }
  const { session, onsend, ...rest }: Props = $props();

  const MOST_ROWS = 5;
  const LINE = 60;
  const rows = $derived(
    session.unsent.split("\n").reduce((sum, line) => sum + (Math.ceil(line.length / LINE) || 1), 0),
  );

  function onkeydown(event: KeyboardEvent) {
    if (!sends(event)) return;
    event.preventDefault();
    onsend();
  }
</script>

<textarea
  class="grow"
  {...rest}
  rows={Math.min(rows, MOST_ROWS)}
  bind:value={session.unsent}
  {onkeydown}></textarea>

<style>
  textarea {
    padding: 0.35rem 0.7rem;
    font-size: 0.925rem;
    resize: none;
  }
</style>
