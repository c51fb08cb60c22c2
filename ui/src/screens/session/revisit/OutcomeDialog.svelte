<script lang="ts">
  import FormDialog from "../../../components/FormDialog.svelte";
  import { sessions } from "../../../lib/app";
  import { latest } from "../../../lib/outline";
  import type { Session } from "../../../lib/state/session.svelte";
  import TurnText from "../turn/TurnText.svelte";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();

  const told = $derived(session.untold);
  const courses = $derived(latest(session.transcript, "options")?.courses ?? []);
  let reflects = $state(true);
  let kept = false;

  async function work() {
    await sessions.keepOutcome(session, told.option?.toString() ?? told.chose, told.went);
    kept = true;
    session.untold = { option: null, chose: "", went: "" };
    // The note on where to find help takes this dialog away, so `close` may never run.
    if (session.dropped) close();
    else if (reflects) await sessions.reflect(session);
  }

  /** The dialog gives the focus back as it closes, which would scroll away again. */
  function close() {
    onclose();
    if (kept) session.reading.following = true;
  }
</script>

<FormDialog title="Looking back" verb="Keep it" testid="confirm-outcome" {work} onclose={close}>
  <fieldset class="stack">
    <legend>What did you choose?</legend>
    {#each courses as { text }, index (index)}
      <label class="beside">
        <input
          type="radio"
          name="chose"
          data-testid="chose-option"
          value={index + 1}
          bind:group={told.option}
        />
        <span><TurnText {text} /></span>
      </label>
    {/each}
    <input
      type="text"
      data-testid="chose"
      aria-label="What you chose, in your own words"
      placeholder={courses.length > 0 ? "Or something else" : "In your own words"}
      oninput={() => (told.option = null)}
      bind:value={
        () => (told.option === null ? told.chose : ""), (typed: string) => (told.chose = typed)
      }
    />
  </fieldset>
  <label class="stack tight">
    How did it go?
    <textarea data-testid="went" rows="4" bind:value={told.went}></textarea>
  </label>
  <label class="beside">
    <input type="checkbox" data-testid="reflects" bind:checked={reflects} />
    Have the thinkers reflect on it
  </label>
  <p class="hint">
    They are only software. If things have become too much, findahelpline.com lists free lines where
    a person answers.
  </p>
</FormDialog>
