<script lang="ts">
  import { composer, models } from "../../lib/app";
  import { serversForNotes, sharesNotes } from "../../lib/draft";

  const servers = $derived(serversForNotes(composer.draft, models.usual, models.all));
</script>

{#if servers.length > 0}
  <label class="beside">
    <input
      type="checkbox"
      data-testid="share-memory"
      bind:checked={
        () => sharesNotes(composer.draft, servers),
        (on: boolean) => (composer.draft.notesGoTo = on ? servers : [])
      }
    />
    <span>
      Also send the thinkers’ notes on you to {servers.join(" and ")}, for this session only
    </span>
  </label>
{/if}

<style>
  label {
    width: fit-content;
  }
  input {
    flex: none;
  }
</style>
