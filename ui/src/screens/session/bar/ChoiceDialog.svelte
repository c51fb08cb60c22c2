<script lang="ts" module>
  export interface Choice {
    name: string;
    line: string;
    testid: string;
    danger?: boolean;
    /** The dialog stays open if this fails, and shows why. */
    work: () => Promise<void>;
  }
</script>

<script lang="ts">
  import Button from "../../../components/Button.svelte";
  import ErrorNote from "../../../components/ErrorNote.svelte";
  import Modal from "../../../components/Modal.svelte";
  import { Action } from "../../../lib/state/action.svelte";

  const { title, choices, onclose }: { title: string; choices: Choice[]; onclose: () => void } =
    $props();

  const action = new Action();
</script>

<Modal {title} {onclose}>
  {#snippet children(close: () => void)}
    <div class="stack">
      {#each choices as { name, line, testid, danger, work } (testid)}
        <Button look="choice" {action} {testid} work={() => work().then(close)}>
          <span class={["name", { bad: danger }]}>{name}</span>
          <span class="hint">{line}</span>
        </Button>
      {/each}
    </div>
    <ErrorNote message={action.error} />
    <footer>
      <!-- The focus never opens on a choice that cannot be undone. -->
      <Button testid="cancel" autofocus={choices.some(({ danger }) => danger)} onclick={close}>
        Cancel
      </Button>
    </footer>
  {/snippet}
</Modal>

<style>
  div {
    gap: 0.45rem;
  }
  div > :global(.choice) {
    gap: 0;
    padding-block: 0.55rem;
  }
  .name {
    font-weight: 560;
  }
  footer {
    text-align: end;
  }
</style>
