<script lang="ts">
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { composer, models, navigation, sessions } from "../../lib/app";
  import { toRequest } from "../../lib/draft";
  import { Action } from "../../lib/state/action.svelte";
  import ModelOffer from "./ModelOffer.svelte";
  import MoreOptions from "./MoreOptions.svelte";
  import PersonaPicker from "./PersonaPicker.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import SeatModels from "./SeatModels.svelte";

  const beginning = new Action();

  async function begin() {
    if (sessions.running) return;
    const session = await sessions.create(toRequest(composer.draft, models.usual));
    void sessions.run(session);
    navigation.go({ screen: "session", id: session.id });
    composer.clear();
  }
</script>

<Page
  title="New encounter"
  lead="Bring a question from your life, and let the thinkers argue it out."
>
  <QuestionFields />
  <PersonaPicker />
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
      Begin the encounter
    </button>
    <p id="begin-hint" class="hint">
      {#if sessions.running}
        {const id = $derived(sessions.running.id)}
        One encounter runs at a time. Stop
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
