<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { navigation, sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const action = new Action();

  async function rerun() {
    const { id } = await sessions.rerun(session);
    navigation.go({ screen: "session", id });
  }
</script>

<section class="dock" aria-label="Run it again">
  <div class="column stack">
    <p data-testid="earlier-version">This cannot be resumed: {session.summary.paused_because}.</p>
    <ErrorNote message={action.error} />
    <p>
      <Button look="primary" {action} work={rerun} testid="rerun">Run again</Button>
    </p>
  </div>
</section>
