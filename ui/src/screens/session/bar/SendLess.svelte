<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { counted } from "../../../lib/format";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const action = new Action();
  const sizes = $derived(
    [16384, 8192, 4096, 2048, 1024].filter((size) => size < (session.summary.context ?? Infinity)),
  );
  let context = $derived(sizes.find((size) => size <= 4096));
</script>

{#if sizes.length > 0}
  <div class="cluster">
    <select aria-label="The most that the server is sent" bind:value={context}>
      {#each sizes as size (size)}
        <option value={size}>At most {counted(size, "token")}</option>
      {/each}
    </select>
    <Button {action} work={() => sessions.goOnWith(session, { context })} testid="send-less">
      Send less, and go on
    </Button>
  </div>
{/if}
<ErrorNote message={action.error} />
