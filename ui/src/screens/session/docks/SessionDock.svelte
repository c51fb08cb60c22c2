<script lang="ts">
  import CareAlert from "../../../components/CareAlert.svelte";
  import { isOver } from "../../../lib/format";
  import type { Session } from "../../../lib/state/session.svelte";
  import DialogueComposer from "./DialogueComposer.svelte";
  import DraftReply from "./DraftReply.svelte";
  import FollowUp from "./FollowUp.svelte";
  import QuestionReply from "./QuestionReply.svelte";
  import RerunOffer from "./RerunOffer.svelte";
  import Steering from "./Steering.svelte";

  const { session }: { session: Session } = $props();

  const { kind, waiting_draft } = $derived(session.summary);
</script>

{#if session.care}
  <div class="dock"><div class="column"><CareAlert text={session.care} /></div></div>
{/if}
{#if session.stranded}
  <RerunOffer {session} />
{:else if session.concluded}
  {#if session.reading.view === "transcript"}<FollowUp {session} />{/if}
{:else if !isOver(session.status)}
  {#if kind === "dialogue" && (session.steerable || session.status === "waiting")}
    <DialogueComposer {session} />
  {:else if session.status !== "waiting"}
    <Steering {session} />
  {:else if waiting_draft === null}
    <QuestionReply {session} />
  {:else}
    <DraftReply {session} />
  {/if}
{/if}
