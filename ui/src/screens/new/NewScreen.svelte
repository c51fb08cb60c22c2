<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { composer } from "../../lib/app";
  import DesignForm from "./design/DesignForm.svelte";
  import KindPicker from "./KindPicker.svelte";
  import ReviewForm from "./review/ReviewForm.svelte";
  import TalkForm from "./TalkForm.svelte";

  const kind = $derived(composer.kind);
</script>

<Page title="What would you like to do?">
  <KindPicker />
  {#if kind === "debate"}
    <DesignForm />
  {:else if kind === "review"}
    <ReviewForm />
  {:else}
    <TalkForm />
  {/if}
</Page>
