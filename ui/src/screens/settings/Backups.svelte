<script lang="ts">
  import Button from "../../components/Button.svelte";
  import Confirm from "../../components/Confirm.svelte";
  import ErrorNote from "../../components/ErrorNote.svelte";
  import { restore } from "../../lib/app";
  import { backend } from "../../lib/backend";
  import { baseName } from "../../lib/format";
  import { Action } from "../../lib/state/action.svelte";
  import Setting from "./Setting.svelte";

  const working = new Action();
  let status = $state("");
  let restoring = $state<string | null>(null);

  async function backUp() {
    const parent = await backend.chooseFolder();
    if (parent === null) return;
    status = "Backing up…";
    try {
      status = `Backed up to ${await backend.backUp(parent)}`;
    } catch (error) {
      status = "";
      throw error;
    }
  }

  async function chooseBackup() {
    restoring = await backend.chooseFolder();
  }
</script>

<section class="stack" aria-labelledby="backups">
  <h2 id="backups" class="eyebrow">Backups</h2>
  <div class="rows">
    <Setting
      label="Make a backup"
      hint="Copies your sessions, personas, shelves, casts and settings into a new folder."
    >
      {#snippet control({ "aria-describedby": hint })}
        <Button action={working} work={backUp} testid="back-up" aria-describedby={hint}>
          Back up…
        </Button>
      {/snippet}
    </Setting>
    <Setting label="Go back to a backup" hint="Choose the folder that a backup made.">
      {#snippet control({ "aria-describedby": hint })}
        <Button action={working} work={chooseBackup} testid="restore" aria-describedby={hint}>
          Restore…
        </Button>
      {/snippet}
    </Setting>
  </div>
  <ErrorNote message={working.error} />
  <p class="hint" role="status" data-testid="backup-status">{status}</p>
</section>
{#if restoring !== null}
  {const folder = $derived(restoring)}
  <Confirm
    title="Restore “{baseName(folder)}”?"
    verb="Restore"
    testid="confirm-restore"
    work={() => restore(folder)}
    onclose={() => (restoring = null)}
  >
    Your sessions, personas, shelves, casts and settings are replaced by the backup’s. Models and
    servers stay. What is replaced is kept in a folder, from which you can restore it.
  </Confirm>
{/if}

<style>
  p {
    min-height: 1.5em;
  }
</style>
