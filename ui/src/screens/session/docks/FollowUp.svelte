<script lang="ts">
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import Activity from "./Activity.svelte";
  import Utterance from "./Utterance.svelte";

  const { session }: { session: Session } = $props();

  const asking = new Action();
  const { seats } = $derived(session.summary);
  const seat = $derived(seats.find(({ id }) => id === session.addressee) ?? seats[0]);

  async function ask() {
    if (!seat || !session.atRest) return;
    const { id } = seat;
    const asked = await session.send((text) => sessions.followUp(session, id, text));
    session.reading.following ||= asked;
  }
</script>

<section class="dock" aria-label="Ask a follow-up">
  <div class="column stack">
    <ErrorNote message={asking.error} />
    {#if session.status !== "complete"}<Activity {session} />{/if}
    <div class="line">
      {#if seats.length > 1}
        <select
          data-testid="follow-up-seat"
          aria-label="Whom to ask"
          bind:value={() => seat?.id ?? "", (id: string) => (session.addressee = id)}
        >
          {#each seats as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      {/if}
      <Utterance
        {session}
        data-testid="follow-up"
        aria-label="Your question for {seat?.name}"
        placeholder="Ask a follow-up"
        onsend={() => asking.run(ask)}
      />
      <button
        type="button"
        class={["button", { primary: session.unsent.trim() }]}
        data-testid="ask"
        aria-disabled={!session.atRest || asking.busy || session.unsent.trim() === ""}
        onclick={() => asking.run(ask)}
      >
        Ask
      </button>
    </div>
  </div>
</section>

<style>
  .dock {
    padding-block: 0.5rem;
  }
  .stack {
    gap: 0.35rem;
  }
  .line {
    display: flex;
    align-items: end;
    gap: 0.5rem;
  }
  select,
  button {
    height: 2.2rem;
  }
  select {
    max-width: 30%;
  }
</style>
