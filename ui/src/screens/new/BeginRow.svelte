<script lang="ts">
  import { onDestroy, type Snippet } from "svelte";
  import DownloadButton from "../../components/DownloadButton.svelte";
  import DownloadState from "../../components/DownloadState.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import ModelSelect from "../../components/ModelSelect.svelte";
  import { commands, composer, firstRun, models, navigation, sessions } from "../../lib/app";
  import { capitalized, formatEstimate, formatMemory } from "../../lib/format";
  import { KINDS } from "../../lib/kinds";
  import { Action } from "../../lib/state/action.svelte";
  import type { Session } from "../../lib/state/session.svelte";
  import type { Failure, Preview } from "../../lib/types";
  import ModelOffer from "./ModelOffer.svelte";
  import UnreadNote from "./UnreadNote.svelte";

  interface Props {
    preview: Preview | null;
    estimating: boolean;
    /** One that is shown without waiting for the user to begin. */
    refusal?: Failure | null;
    /** Those that seats have been given instead of the session's. */
    seatModels: (string | null)[];
    create: () => Promise<Session>;
    onbegun: () => void;
    /** Stands before the model. */
    children?: Snippet;
    /** Stands under the warning that words leave this computer. */
    consent?: Snippet;
  }
  const { preview, estimating, refusal, seatModels, create, onbegun, children, consent }: Props =
    $props();

  const beginning = new Action();
  let left = false;
  onDestroy(() => (left = true));

  const used = $derived(
    models.all.filter(({ name }) => [composer.model ?? models.usual, ...seatModels].includes(name)),
  );
  const missing = $derived(used.filter(({ installed }) => !installed));
  const servers = $derived(
    [...new Set(used.filter(({ origin }) => origin === "server").map(({ place }) => place))].join(
      " and ",
    ),
  );
  const verb = $derived.by(() => {
    if (beginning.busy) return missing.length > 0 ? "Waiting for the model…" : "Setting the table…";
    return sessions.running
      ? "Add it to the queue"
      : `Begin the ${KINDS[composer.kind].name.toLowerCase()}`;
  });

  export function forgetFailure() {
    beginning.error = null;
  }

  async function begin() {
    await Promise.all(used.map(({ name }) => models.ready(name)));
    // The form may say something else by the end of a download that the user did not stay for.
    if (left) return;
    const session = await create();
    void sessions.run(session);
    if (!left) navigation.go({ screen: "session", id: session.id });
    onbegun();
    firstRun.end();
  }

  $effect(() => commands.on("submit", () => beginning.run(begin)));
</script>

<div class="bar stack">
  {#each missing as { name, title } (name)}
    <div class="missing">
      <div class="stack"><DownloadState {name} {title} /></div>
      <DownloadButton {name} {title} />
    </div>
  {/each}
  <UnreadNote sentences={preview?.unread ?? []} />
  {#if servers}
    <p class="caution" data-testid="leaves">
      What is read with a model on {servers} leaves this computer: your words and documents, and what
      the seats say.
    </p>
  {/if}
  {@render consent?.()}
  {#if preview && !preview.fit.fits}
    <p class="caution" data-testid="unfit">
      This needs {formatMemory(preview.fit.needed_bytes)} of memory, and {formatMemory(
        preview.fit.available_bytes,
      )} is free. Pick a smaller model, or the same one for every seat.
    </p>
  {/if}
  <ErrorNote message={beginning.error ?? refusal} />
  <div class="cluster">
    {@render children?.()}
    {#if composer.model ?? models.usual}
      <ModelSelect data-testid="model" aria-label="Model" bind:value={composer.model} />
    {:else}
      <ModelOffer />
    {/if}
    <p id="begin-hint" class="hint" role="status">
      {#if preview}
        <span data-testid="estimate" aria-busy={estimating}>
          {capitalized(formatEstimate(preview.seconds))}{servers ? "" : " here"}
        </span>
      {:else if estimating}
        Estimating…
      {:else if !servers}
        Nothing leaves this computer
      {/if}
    </p>
    <button
      type="button"
      class="button primary"
      data-testid="begin"
      aria-describedby="begin-hint"
      aria-disabled={beginning.busy}
      onclick={() => beginning.run(begin)}
    >
      {verb}
    </button>
  </div>
</div>

<style>
  .bar {
    position: sticky;
    bottom: 0;
    /* It also covers the outlines of what scrolls under it. */
    margin: 0 -0.25rem calc(-1 * var(--foot));
    padding: 0.75rem 0.25rem;
    border-top: 1px solid var(--rule);
    background: var(--paper);
  }
  .cluster {
    column-gap: 0.85rem;
  }
  .cluster > :global(select) {
    max-width: 13rem;
    border-color: var(--rule);
    font-size: 0.8125rem;
  }
  .missing {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    gap: 1rem;
  }
  .hint {
    flex: 1 1 7rem;
    font-size: 0.78rem;
    line-height: 1.3;
  }
  .primary {
    margin-left: auto;
    padding: 0.5rem 1.15rem;
  }
</style>
