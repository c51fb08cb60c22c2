<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { composer } from "../../lib/app";
  import { KINDS } from "../../lib/kinds";
  import DesignForm from "./design/DesignForm.svelte";
  import KindPicker from "./KindPicker.svelte";
  import ReviewForm from "./review/ReviewForm.svelte";
  import TalkForm from "./TalkForm.svelte";

  const kind = $derived(composer.kind);
</script>

<Page title="What would you like to do?">
  {#snippet actions()}
    <button
      type="button"
      class="button quiet"
      data-testid="kind-dialogue"
      aria-pressed={kind === "dialogue"}
      onclick={() => (composer.kind = "dialogue")}
    >
      <KINDS.dialogue.icon />
      {KINDS.dialogue.want}
    </button>
  {/snippet}
  <KindPicker />
  {#if kind === "debate"}
    <DesignForm />
  {:else if kind === "review"}
    <ReviewForm />
  {:else}
    <TalkForm />
  {/if}
</Page>

<style>
  button[aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
    color: var(--ink);
  }
</style>
