<script lang="ts">
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { backend } from "../../../lib/backend";
  import { piecesOf } from "../../../lib/findings";
  import { isProse } from "../../../lib/format";
  import { readOnMount } from "../../../lib/state/resource.svelte";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session }: { session: Session } = $props();

  const work = readOnMount(() => backend.work(session.id));

  const reading = $derived(session.reading);
  const files = $derived(work.value ?? []);
  const file = $derived(files.find(({ name }) => name === reading.file) ?? files[0]);
  const span = $derived(reading.chosen?.span);
  const pieces = $derived(file && reading.chosen && piecesOf(file, reading.chosen));
  const note = $derived.by(() => {
    if (span === null) return "This finding is about something missing, so no passage is marked.";
    const lost = file && span && reading.file === span.file && !pieces;
    return lost ? `The passage could not be found in ${span.file}.` : "";
  });

  function center(mark: HTMLElement) {
    const view = mark.closest("[role=region]");
    const fits = view !== null && mark.offsetHeight < view.clientHeight;
    mark.scrollIntoView({ block: fits ? "center" : "start" });
  }
</script>

<section aria-label="The work">
  <header>
    {#if files.length > 1}
      <select
        data-testid="work-file"
        aria-label="File on show"
        bind:value={() => file?.name ?? "", (name: string) => (reading.file = name)}
      >
        {#each files as { name }, index (index)}<option value={name}>{name}</option>{/each}
      </select>
    {:else}
      <h2 class="hint truncate">{file?.name ?? "The work"}</h2>
    {/if}
    <ErrorNote message={work.error} retry={() => work.load()} />
    <div role="status">
      {#if note}<p class="note accent" data-testid="work-note">{note}</p>{/if}
    </div>
  </header>
  {#if file}
    {#key file}
      <!-- WebKit lets the keyboard scroll only what can take the focus. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div
        class={["text", { code: !isProse(file.name) }]}
        role="region"
        aria-label={file.name}
        tabindex="0"
        data-testid="work-text"
      >
        {#if pieces}
          <p class="prose">
            {#each pieces as { text, mark }, index (index)}
              {#if mark === "passage"}
                {#key reading.chosen}
                  <mark data-testid="passage-mark" {@attach center}>{text}</mark>
                {/key}
              {:else if mark}
                <mark class="against" data-testid="against-mark">{text}</mark>
              {:else}
                {text}
              {/if}
            {/each}
          </p>
        {:else}
          <p class="prose">{file.text}</p>
        {/if}
      </div>
    {/key}
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
  }
  header {
    padding: 0.5rem 1.25rem;
    font-size: 0.8125rem;
  }
  select {
    max-width: 100%;
  }
  h2 {
    padding-block: calc(0.4rem + 1px);
  }
  .note {
    margin-top: 0.3rem;
  }
  .text {
    flex: 1;
    padding: 0 1.25rem 2rem;
    overflow-y: auto;
    outline-offset: -2px;
  }
  .prose {
    max-width: var(--measure);
    font-size: 0.9rem;
    tab-size: 4;
  }
  .against {
    text-decoration: underline dashed;
    text-underline-offset: 0.25em;
  }
  .code .prose {
    max-width: none;
    font: 0.8125rem/1.55 var(--mono);
  }
</style>
