<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { counted } from "../../../lib/format";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const action = new Action();
  let context = $state(4096);
</script>

<div class="cluster">
  <select aria-label="The most that the server is sent" bind:value={context}>
    {#each [16384, 8192, 4096, 2048] as size (size)}
      <option value={size}>At most {counted(size, "token")}</option>
    {/each}
  </select>
  <Button {action} work={() => sessions.goOnWith(session, { context })} testid="send-less">
    Send less, and go on
  </Button>
</div>
<ErrorNote message={action.error} />
