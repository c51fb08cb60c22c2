<script lang="ts">
  import { onMount, untrack } from "svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { navigation, sessions } from "../../lib/app";
  import type { Session } from "../../lib/state/session.svelte";
  import SessionBar from "./bar/SessionBar.svelte";
  import SessionMessages from "./bar/SessionMessages.svelte";
  import StageStrip from "./bar/StageStrip.svelte";
  import SessionDock from "./docks/SessionDock.svelte";
  import ReviewPanes from "./review/ReviewPanes.svelte";
  import TranscriptView from "./TranscriptView.svelte";
  import BranchDialog from "./turn/BranchDialog.svelte";
  import PromptDialog from "./turn/PromptDialog.svelte";

  const { session }: { session: Session } = $props();

  const reading = $derived(session.reading);
  const onclose = () => (reading.asked = null);

  onMount(() => {
    const left = session;
    void sessions.load(session.id);
    return () => {
      left.reading.asked = left.reading.message = left.reading.marked = null;
      left.telling = false;
    };
  });

  $effect(() => void (sessions.unseen.has(session) && sessions.unseen.delete(session)));

  $effect(() => {
    const { route } = navigation;
    const turn = route.screen === "session" && session.loaded ? route.turn : undefined;
    if (turn) untrack(() => void reading.show(turn));
  });
</script>

<SessionBar {session} />
{#if session.loaded}<StageStrip {session} />{/if}
<SessionMessages {session} />
{#if session.loadError}
  <div class="state">
    <ErrorNote message={session.loadError} retry={() => sessions.load(session.id)} />
  </div>
{:else if !session.loaded}
  <p class="state hint">Opening the session…</p>
{/if}
{#if session.loaded}
  {#if reading.view === "findings"}
    <ReviewPanes {session} />
  {:else}
    <TranscriptView {session} />
  {/if}
  <SessionDock {session} />
{/if}
{#if reading.asked?.what === "prompt"}
  <PromptDialog turn={reading.asked.turn} {onclose} />
{:else if reading.asked}
  <BranchDialog
    {session}
    turn={reading.asked.turn}
    redo={reading.asked.what === "redo"}
    {onclose}
  />
{/if}

<style>
  .state {
    padding: 0.6rem 1.25rem;
  }
</style>
