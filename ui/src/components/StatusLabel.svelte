<script lang="ts">
  import { STATUS_NAMES } from "../lib/format";
  import type { Status } from "../lib/types";

  const { status }: { status: Status } = $props();
</script>

<span class={status}>{STATUS_NAMES[status]}</span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 0.4em;
    color: var(--muted);
    white-space: nowrap;
  }
  span:not(.complete)::before {
    content: "";
    width: 0.55em;
    height: 0.55em;
    border: 1px solid;
    border-radius: 50%;
  }
  .running {
    color: var(--good);
  }
  .running::before {
    background: currentColor;
  }
  .waiting,
  .paused {
    color: var(--accent);
  }
</style>
