<script lang="ts">
  import Fold from "../../components/Fold.svelte";
  import { composer } from "../../lib/app";
  import SituationField from "./SituationField.svelte";

  const besideQuestion = $derived(composer.draft.kind === "encounter" && composer.asksSituation);
  // What has been written is not hidden from a user who comes back to the draft.
  let open = $state(composer.draft.about !== "");
</script>

{#if !besideQuestion}
  <Fold
    title="Tell them more"
    hint="the more they know, the less they preach"
    testid="tell-more"
    bind:open
  >
    <SituationField />
  </Fold>
{/if}
