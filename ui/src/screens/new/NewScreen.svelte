<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { composer, formats, models, navigation, sessions } from "../../lib/app";
  import { toRequest } from "../../lib/request";
  import { Action } from "../../lib/state/action.svelte";
  import DialogueOptions from "./DialogueOptions.svelte";
  import IntakeQuestions from "./IntakeQuestions.svelte";
  import KindPicker from "./KindPicker.svelte";
  import ModelOffer from "./ModelOffer.svelte";
  import MoreOptions from "./MoreOptions.svelte";
  import MotionSides from "./MotionSides.svelte";
  import PersonaPicker from "./PersonaPicker.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import SeatModels from "./SeatModels.svelte";
  import SuggestedThinkers from "./SuggestedThinkers.svelte";

  const LEADS = {
    encounter: "Bring a question from your life, and let the thinkers argue it out.",
    dialogue: "Take a seat at the table, with one thinker or as many as five.",
    motion: "State any proposition, and hear the case for it and against it.",
  };

  const beginning = new Action();
  const kind = $derived(composer.draft.kind);

  async function begin() {
    if (sessions.running) return;
    const session = await sessions.create(
      toRequest(composer.draft, models.usual, formats.value ?? []),
    );
    void sessions.run(session);
    navigation.go({ screen: "session", id: session.id });
    composer.clear();
  }
</script>

<Page title="New {kind}" lead={LEADS[kind]}>
  <KindPicker />
  <QuestionFields />
  {#if kind === "encounter"}
    <IntakeQuestions />
    <SuggestedThinkers />
  {/if}
  {#if kind === "motion"}<MotionSides />{:else}<PersonaPicker />{/if}
  {#if kind === "dialogue"}<DialogueOptions />{/if}
  <ModelOffer />
  <SeatModels />
  <MoreOptions />
  <ErrorNote message={beginning.error} />
  <div class="begin">
    <button
      type="button"
      class="button primary"
      data-testid="begin"
      aria-describedby="begin-hint"
      aria-disabled={beginning.busy || sessions.running !== null}
      onclick={() => beginning.run(begin)}
    >
      Begin the {kind}
    </button>
    <p id="begin-hint" class="hint">
      {#if sessions.running}
        {const id = $derived(sessions.running.id)}
        One session runs at a time. Stop
        <button type="button" class="link" onclick={() => navigation.go({ screen: "session", id })}>
          the running one
        </button>
        or let it finish.
      {:else}
        What you write stays on this computer.
      {/if}
    </p>
  </div>
</Page>

<style>
  .begin {
    display: flex;
    align-items: center;
    gap: 1rem;
  }
  .primary {
    padding: 0.55rem 1.25rem;
  }
</style>
