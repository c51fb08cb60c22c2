<script lang="ts">
  import { sessions } from "../lib/app";
  import type { SessionSummary } from "../lib/types";
  import FormDialog from "./FormDialog.svelte";

  interface Props {
    session: SessionSummary;
    onrenamed?: () => Promise<void>;
    onclose: () => void;
  }
  const { session, onrenamed, onclose }: Props = $props();

  // A running session's summary changes under the dialog, and must not undo the typing.
  // svelte-ignore state_referenced_locally
  let title = $state(session.title);

  async function rename() {
    await sessions.rename(session, title);
    await onrenamed?.();
  }
</script>

<FormDialog
  title="Rename this session"
  verb="Rename"
  testid="confirm-rename"
  work={rename}
  {onclose}
>
  <input
    aria-label="Title"
    data-testid="new-title"
    required
    bind:value={title}
    onfocus={(event) => event.currentTarget.select()}
  />
</FormDialog>
