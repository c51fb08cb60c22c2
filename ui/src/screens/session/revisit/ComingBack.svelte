<script lang="ts">
  import CalendarClock from "@lucide/svelte/icons/calendar-clock";
  import Button from "../../../components/Button.svelte";
  import { nameOfDay } from "../../../lib/days";
  import type { Session } from "../../../lib/state/session.svelte";
  import DayDialog from "./DayDialog.svelte";
  import OutcomeDialog from "./OutcomeDialog.svelte";

  const { session }: { session: Session } = $props();

  const { revisit } = $derived(session.summary);
  const told = $derived(session.lastOutcome);
  let dating = $state(false);
</script>

<section
  class={["cluster", { due: revisit?.is_due }]}
  aria-label="Coming back"
  data-testid="revisit"
>
  <p class="beside grow" role="status">
    <CalendarClock />
    <span>
      {#if revisit?.is_due}
        It is time to look back. What did you choose?
      {:else if revisit}
        Conclave will ask on {nameOfDay(revisit.on)} how it went.
      {:else if told}
        You came back to this.
        <Button look="link" onclick={() => session.reading.show(told.place.key)}>
          See how it went
        </Button>
      {:else}
        Come back to this, once you have lived with your choice.
      {/if}
    </span>
  </p>
  <div class="cluster">
    <Button testid="revisit-date" onclick={() => (dating = true)}>
      {revisit ? "Change the date…" : "Set a date…"}
    </Button>
    <Button
      look={revisit?.is_due ? "primary" : "plain"}
      testid="revisit-tell"
      aria-disabled={!session.atRest}
      onclick={() => (session.telling = session.atRest)}
    >
      Say how it went…
    </Button>
  </div>
</section>
{#if dating}<DayDialog {session} onclose={() => (dating = false)} />{/if}
{#if session.telling}<OutcomeDialog {session} onclose={() => (session.telling = false)} />{/if}

<style>
  section {
    margin-top: 1rem;
    padding-block: 0.5rem;
    color: var(--muted);
    font-size: 0.8125rem;
  }
  .due p {
    color: var(--accent);
    font-weight: 600;
  }
  p {
    flex-basis: 14rem;
  }
  div {
    color: var(--ink);
  }
</style>
