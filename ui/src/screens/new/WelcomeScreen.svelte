<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Button from "../../components/Button.svelte";
  import CareAlert from "../../components/CareAlert.svelte";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import Page from "../../components/Page.svelte";
  import { commands, composer, firstRun, models } from "../../lib/app";
  import { Action } from "../../lib/state/action.svelte";
  import { FIRST_STEPS } from "../../lib/state/first-run.svelte";
  import ChooseModel from "./ChooseModel.svelte";
  import QuestionFields from "./QuestionFields.svelte";
  import Table from "./Table.svelte";
  import TalkBegin from "./TalkBegin.svelte";
  import TellMore from "./TellMore.svelte";

  const WORDS = {
    Model: {
      title: "Welcome to Conclave",
      lead: "Thinkers argue out your question, and all of it stays on this computer. First they need a model to give them their words.",
    },
    Question: {
      title: "What are you trying to decide?",
      lead: "A real question from your own life works best.",
    },
    Thinkers: {
      title: "Who should argue it?",
      lead: "Each speaks first without hearing the others. Then they answer one another, and you get their insights.",
    },
  };

  const { step } = $derived(firstRun);
  const reached = $derived(FIRST_STEPS.indexOf(step));
  const model = $derived(models.get(composer.model));
  const advancing = new Action();

  function choose(name: string) {
    composer.model = name;
    firstRun.step = "Question";
  }

  function advance() {
    return advancing.run(async () => {
      if (composer.draft.question.trim() === "")
        throw new Error("Write a question, or pick one of the examples.");
      await composer.consult();
      if (composer.intake.value?.anchored !== false) firstRun.step = "Thinkers";
    });
  }

  $effect(() => (step === "Question" ? commands.on("submit", advance) : undefined));
</script>

{#snippet back()}
  <Button testid="step-back" onclick={() => (firstRun.step = FIRST_STEPS[reached - 1] ?? "Model")}>
    Back
  </Button>
{/snippet}

{#key step}
  <Page {...WORDS[step]}>
    {#snippet above()}
      <div class="cluster spread">
        <ol class="cluster" aria-label="Steps">
          {#each FIRST_STEPS as name, index (name)}
            <li
              class="beside"
              aria-current={name === step ? "step" : undefined}
              data-testid="step"
              data-step={name}
            >
              <span>
                {#if index < reached && (name !== "Model" || model?.installed)}<Check
                  />{:else}{index + 1}{/if}
              </span>
              {name}
            </li>
          {/each}
        </ol>
        <button
          type="button"
          class="button quiet"
          data-testid="skip-first-run"
          onclick={() => firstRun.end()}
        >
          Skip the introduction
        </button>
      </div>
    {/snippet}
    {#if step === "Model"}
      <ChooseModel onchosen={choose} />
    {:else if step === "Question"}
      <QuestionFields roomy />
      {#if composer.draft.question === ""}<ErrorNote message={advancing.error} />{/if}
      <footer>
        {@render back()}
        <div class="stack">
          {#if model?.installed}
            <p class="hint" data-testid="model-ready">{model.title} is ready.</p>
          {:else if model}
            <DownloadState name={model.name} title={model.title} />
            {#if !models.isDownloading(model.name)}
              <p><DownloadButton name={model.name} title={model.title} /></p>
            {/if}
          {/if}
        </div>
        <Button look="primary" testid="step-next" onclick={advance}>Next</Button>
      </footer>
    {:else}
      <blockquote class="prose">{composer.draft.question}</blockquote>
      <CareAlert text={composer.intake.value?.care} />
      <Table />
      <TellMore />
      <TalkBegin>{@render back()}</TalkBegin>
    {/if}
  </Page>
{/key}

<style>
  ol {
    gap: 0.6rem;
    color: var(--muted);
    font-size: 0.8125rem;
    font-weight: 500;
  }
  li {
    gap: 0.45rem;
  }
  li + li::before {
    content: "";
    width: 1.5rem;
    margin-right: 0.15rem;
    border-top: 1px solid var(--edge);
  }
  li > span {
    display: grid;
    place-items: center;
    width: 1.4rem;
    height: 1.4rem;
    border-radius: 50%;
    background: var(--wash);
    font-size: 0.72rem;
  }
  [aria-current] {
    color: var(--ink);
  }
  [aria-current] > span {
    background: var(--accent);
    color: var(--on-accent);
  }
  .quiet {
    margin-right: -0.6rem;
    font-size: 0.8125rem;
  }
  blockquote {
    padding-left: 0.9rem;
    border-left: 2px solid var(--accent);
    font-size: 1.05rem;
    font-style: italic;
  }
  footer {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 1.25rem;
    padding-top: 0.75rem;
    border-top: 1px solid var(--rule);
  }
</style>
