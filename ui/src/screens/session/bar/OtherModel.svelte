<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import ModelSelect from "../../../components/ModelSelect.svelte";
  import { models, sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const action = new Action();
  let picked = $state<string | null>(null);

  async function goOn() {
    const model = picked ?? models.usual;
    if (model === undefined) throw new Error("Pick a model first.");
    await sessions.goOnWith(session, { model });
  }
</script>

{#if models.usable.length > 0}
  <div class="cluster">
    <ModelSelect data-testid="other-model" aria-label="Another model" bind:value={picked} />
    <Button {action} work={goOn} testid="go-on-with-model">
      Go on with this model for every seat
    </Button>
  </div>
  <ErrorNote message={action.error} />
{/if}
