<script lang="ts">
  import { untrack } from "svelte";
  import { findingsOf } from "../../lib/findings";
  import { foldable, RESULT_PHASES } from "../../lib/outline";
  import type { Session } from "../../lib/state/session.svelte";
  import { sectionsOf } from "../../lib/transcript";
  import DraftReply from "./DraftReply.svelte";
  import PanelBar from "./PanelBar.svelte";
  import QuestionReply from "./QuestionReply.svelte";
  import ReviewPanes from "./review/ReviewPanes.svelte";
  import TranscriptView from "./TranscriptView.svelte";

  const { session }: { session: Session } = $props();

  const sections = $derived(sectionsOf(session.transcript, RESULT_PHASES));
  const { findings, ranked } = $derived(findingsOf(session.transcript));

  // Only on arrival: later, nothing is taken from under the reader's eyes.
  $effect.pre(() =>
    untrack(() => {
      session.reading.fold(foldable(sections));
      session.reading.view = findings.length > 0 ? "findings" : "transcript";
    }),
  );
</script>

<PanelBar {session} {sections} found={findings.length} />
{#if session.reading.view === "findings"}
  <ReviewPanes {session} {findings} {ranked} />
{:else}
  <TranscriptView {session} {sections} />
{/if}
{#if session.status === "waiting"}
  {#if session.summary.waiting_draft === null}
    <QuestionReply {session} />
  {:else}
    <DraftReply {session} />
  {/if}
{/if}
