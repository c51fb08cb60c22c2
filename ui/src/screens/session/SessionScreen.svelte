<script lang="ts">
  import { isOver } from "../../lib/format";
  import { onMount } from "svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { sessions } from "../../lib/app";
  import { isPanel } from "../../lib/panel";
  import type { Session } from "../../lib/state/session.svelte";
  import { sectionsOf } from "../../lib/transcript";
  import DialogueComposer from "./DialogueComposer.svelte";
  import PanelSession from "./PanelSession.svelte";
  import SessionBar from "./SessionBar.svelte";
  import TranscriptView from "./TranscriptView.svelte";

  const { session }: { session: Session } = $props();

  onMount(() => void sessions.load(session.id));
</script>

<SessionBar {session} />
{#if session.loadError}
  <div class="state">
    <ErrorNote message={session.loadError} retry={() => sessions.load(session.id)} />
  </div>
{:else if !session.loaded}
  <p class="state hint">Opening the session…</p>
{/if}
{#if session.loaded && isPanel(session.summary.kind)}
  <PanelSession {session} />
{:else if session.loaded}
  <TranscriptView {session} sections={sectionsOf(session.transcript)} />
  {#if session.summary.kind === "dialogue" && !isOver(session.status) && !session.runsElsewhere}
    <DialogueComposer {session} />
  {/if}
{/if}

<style>
  .state {
    padding: 0.6rem 1.25rem;
  }
</style>
