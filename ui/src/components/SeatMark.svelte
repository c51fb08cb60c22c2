<script lang="ts">
  import Likeness from "./Likeness.svelte";

  interface Props {
    /** It gives the initial. */
    name: string;
    /** The id of the persona whose portrait stands in its place, if there is one. */
    persona?: string | null;
    /** The seat's index at the table, or -1 for one who has no seat. */
    place: number;
    small?: boolean;
  }
  const { name, persona, place, small }: Props = $props();
</script>

<span class={{ small }} aria-hidden="true" data-tone={place}><Likeness {persona} {name} /></span>

<style>
  span {
    display: inline-grid;
    flex: none;
    grid-template: 100% / 100%;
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
