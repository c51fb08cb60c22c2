<script lang="ts">
  import { composer } from "../../lib/app";

  const { unanchored } = $derived(composer);
</script>

<div class="stack tight">
  <label for="about">Your situation</label>
  <textarea
    id="about"
    data-testid="about"
    rows="2"
    placeholder="Who is involved, what is at stake, what you have tried"
    aria-describedby={unanchored ? "unanchored" : undefined}
    bind:value={composer.draft.about}></textarea>
  {#if unanchored}
    <p id="unanchored" class="hint accent" role="status" data-testid="unanchored">
      What in your own life makes you ask? An encounter needs a sentence or two on that. To hear the
      question argued in general, choose a motion.
    </p>
  {/if}
</div>
