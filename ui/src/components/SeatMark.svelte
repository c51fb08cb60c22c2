<script lang="ts">
  /** `place` is the seat's index at the table, or -1 for one who has no seat. */
  const { id, place, small }: { id: string; place: number; small?: boolean } = $props();
</script>

<span class={{ small }} aria-hidden="true" data-tone={place}>{id.charAt(0).toUpperCase()}</span>

<style>
  span {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 1.75rem;
    height: 1.75rem;
    border-radius: 50%;
    background: var(--tone);
    color: var(--paper);
    font: 600 0.85rem/1 var(--serif);
  }
  .small {
    width: 1.25rem;
    height: 1.25rem;
    font-size: 0.7rem;
  }
  /* Shape tells the seats apart where colour and initial do not. */
  [data-tone="1"] {
    border-radius: 22%;
  }
  [data-tone="2"] {
    border-radius: 50% 12%;
  }
  [data-tone="3"] {
    border-radius: 12% 12% 50% 50%;
  }
  [data-tone="4"] {
    border-radius: 50% 50% 12% 12%;
  }
  [data-tone="5"] {
    border-radius: 12% 50%;
  }
  [data-tone="6"] {
    border-radius: 50% 12% 12% 50%;
  }
  [data-tone="7"] {
    border-radius: 12% 50% 50% 12%;
  }
  [data-tone="-1"] {
    background: var(--wash);
    color: var(--muted);
  }
</style>
