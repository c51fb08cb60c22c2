<script lang="ts">
  import Clock from "@lucide/svelte/icons/clock";
  import Flag from "@lucide/svelte/icons/flag";
  import Speech from "@lucide/svelte/icons/message-square";
  import Plus from "@lucide/svelte/icons/plus";
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import { sessions } from "../../../lib/app";
  import { Action } from "../../../lib/state/action.svelte";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { Word } from "../../../lib/types";
  import Activity from "./Activity.svelte";
  import CloseButton from "./CloseButton.svelte";
  import Utterance from "./Utterance.svelte";

  const { session }: { session: Session } = $props();

  const action = new Action();
  let writing = $state(false);
  let opener = $state<HTMLElement>();

  function putAway() {
    writing = false;
    opener?.focus();
  }

  const say = () =>
    action.run(async () => {
      if (await session.send((text) => sessions.steer(session, { word: "say", text }))) putAway();
    });

  function describe(word: Word): string {
    const when = session.status === "paused" ? "when you resume" : "next";
    if ("text" in word) return `They will hear you ${when}: “${word.text}”`;
    if (word.word === "extend") return "A round will be added.";
    return "Closing. What is being said ends first, and then the result is written.";
  }
</script>

<section class="dock" aria-label="Steer the debate">
  <div class="column">
    <ul aria-live="polite">
      {#each session.steering as word, index (index)}
        <li class="beside accent" data-testid="pending" data-type={word.word}>
          <Clock /><span class="truncate">{describe(word)}</span>
        </li>
      {/each}
    </ul>
    <ErrorNote message={action.error} />
    <!-- Above the buttons, so that none of them moves when it opens or goes. -->
    {#if writing && session.steerable}
      <div class="line words beside">
        <Utterance
          {session}
          data-testid="composer"
          aria-label="Your words"
          placeholder="A fact, a doubt or a question, for every seat"
          onsend={say}
          onkeyup={({ key }) => key === "Escape" && putAway()}
          {@attach (field: HTMLElement) => field.focus()}
        />
        <Button
          look="primary"
          testid="say"
          aria-disabled={session.unsent.trim() === ""}
          onclick={say}
        >
          Say
        </Button>
      </div>
    {/if}
    <div class="line beside">
      <Activity {session} />
      {#if session.steerable}
        <button
          type="button"
          class="button quiet"
          data-testid="interject"
          aria-expanded={writing}
          bind:this={opener}
          onclick={() => (writing = !writing)}
        >
          <Speech /> Interject
        </button>
        {#if session.extendable}
          <Button
            look="quiet"
            testid="extend"
            {action}
            work={() => sessions.steer(session, { word: "extend" })}
          >
            <Plus /> Add a round
          </Button>
        {/if}
        <CloseButton what="debate" work={() => sessions.steer(session, { word: "close" })}>
          <Flag /> Close now
        </CloseButton>
      {/if}
    </div>
  </div>
</section>

<style>
  .dock {
    padding-block: 0.4rem;
  }
  .line {
    gap: 0.1rem;
    min-height: 2.2rem;
  }
  .words {
    gap: 0.5rem;
    padding-block: 0.3rem;
  }
  li {
    gap: 0.4rem;
    padding-block: 0.1rem;
  }
</style>
