<script lang="ts">
  import { models } from "../lib/app";
  import { backend } from "../lib/backend";
  import { Action } from "../lib/state/action.svelte";
  import Button from "./Button.svelte";
  import ErrorNote from "./ErrorNote.svelte";

  const { model }: { model: string } = $props();

  const action = new Action();
  let named = $state(false);

  async function choose() {
    named = (await backend.chooseTemplate(model)) !== null;
    if (named) models.downloads.delete(model);
    await models.catalogue.load();
  }
</script>

<p class="cluster" data-testid="remedy">
  <Button {action} work={choose}>Choose its chat template…</Button>
  <span class="hint" role="status">
    {named ? "It has its template now." : "That is a .jinja file from the model’s publisher."}
  </span>
</p>
<ErrorNote message={action.error} />
