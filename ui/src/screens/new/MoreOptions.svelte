<script lang="ts">
  import Field from "../../components/Field.svelte";
  import Fold from "../../components/Fold.svelte";
  import { composer, drops, formats, notices } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { emptyDraft, ROUNDS, seatsOf, takesPassage } from "../../lib/draft";
  import { messageOf } from "../../lib/failure";
  import FolderField from "./FolderField.svelte";
  import FormatField from "./FormatField.svelte";
  import NumberFields from "./NumberFields.svelte";
  import PassageField from "./PassageField.svelte";
  import SeatModels from "./SeatModels.svelte";

  const FOLDED = [
    "format",
    "passage",
    "rounds",
    "lang",
    "askFirst",
    "remember",
    "out",
    "seed",
    "turnTokens",
    "context",
  ] as const;

  // A changed setting is not hidden from a user who comes back to the draft.
  const usual = emptyDraft();
  let open = $state(
    FOLDED.some((name) => composer.draft[name] !== usual[name]) ||
      seatsOf(composer.draft).some(({ model }) => model !== null),
  );
  const withPassage = $derived(takesPassage(composer.draft, formats.value ?? []));

  async function takePassage(paths: string[]) {
    try {
      const documents = await Promise.all(paths.map(backend.document));
      for (const { notice } of documents) if (notice) notices.add(notice);
      const texts = documents.map(({ text }) => text);
      composer.draft.passage = [composer.draft.passage, ...texts].join("\n\n").trim();
      open = true;
    } catch (error) {
      notices.add(messageOf(error));
    }
  }

  $effect(() => (withPassage ? drops.on(takePassage) : undefined));
</script>

<Fold
  title="More options"
  hint="a model for each seat, rounds, language"
  testid="more-options"
  bind:open
>
  <SeatModels />
  <FormatField />
  {#if withPassage}<PassageField />{/if}
  <Field
    label="Rounds"
    hint="From {ROUNDS.min} to {ROUNDS.max}."
    testid="rounds"
    type="number"
    min={ROUNDS.min}
    max={ROUNDS.max}
    bind:value={composer.draft.rounds}
  />
  <Field
    label="Language"
    hint="A name or a code. Small models are at their best in English."
    testid="lang"
    class="short"
    placeholder="English"
    bind:value={composer.draft.lang}
  />
  {#if composer.draft.kind === "encounter"}
    <Field
      label="Ask me first"
      hint="The moderator asks what your case leaves out, and lets you correct the case and the options."
      testid="ask-first"
      type="switch"
      bind:value={composer.draft.askFirst}
    />
  {/if}
  <Field
    label="Remember"
    hint="The thinkers consult their notes on you, and keep new ones. You can read and erase these under “Personas”."
    testid="remember"
    type="switch"
    bind:value={composer.draft.remember}
  />
  <NumberFields bind:numbers={composer.draft} />
  <FolderField bind:out={composer.draft.out} />
</Fold>
