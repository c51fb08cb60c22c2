<script lang="ts">
  import Page from "../../components/Page.svelte";
  import { composer } from "../../lib/app";
  import DesignForm from "./design/DesignForm.svelte";
  import KindPicker from "./KindPicker.svelte";
  import ReviewForm from "./review/ReviewForm.svelte";
  import TalkForm from "./TalkForm.svelte";

  const LEADS = {
    encounter: "Bring a question from your life, and let the thinkers argue it out.",
    dialogue: "Take a seat at the table, with one thinker or as many as five.",
    motion: "State any proposition, and hear the case for it and against it.",
    debate: "Specialists propose, criticize and refine a design before a judge.",
    review: "Each reviewer reads your work alone. Then they argue over what they found.",
  };

  const kind = $derived(composer.kind);
</script>

<Page title="New {kind === 'debate' ? 'design debate' : kind}" lead={LEADS[kind]}>
  <KindPicker />
  {#if kind === "debate"}
    <DesignForm />
  {:else if kind === "review"}
    <ReviewForm />
  {:else}
    <TalkForm />
  {/if}
</Page>
