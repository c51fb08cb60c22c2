<script lang="ts">
  import CastVoices from "../../../components/CastVoices.svelte";
  import { composer } from "../../../lib/app";
  import { tickVoice, voicesOf } from "../../../lib/review";
  import type { CastView } from "../../../lib/types";

  const { cast }: { cast: CastView } = $props();

  const ticked = $derived(voicesOf(composer.review, cast).map(({ id }) => id));
</script>

<div class="cluster" role="group" aria-label="The voices that take part">
  {#each cast.voices as voice (voice.id)}
    <label class="beside">
      <input
        type="checkbox"
        data-testid="voice-{voice.id}"
        bind:checked={
          () => ticked.includes(voice.id),
          (on: boolean) => tickVoice(composer.review, cast, voice, on)
        }
      />
      <CastVoices voices={[voice]} />
    </label>
  {/each}
</div>

<style>
  div {
    gap: 0.35rem 1.25rem;
  }
  label {
    gap: 0.4rem;
  }
  input {
    flex: none;
  }
</style>
