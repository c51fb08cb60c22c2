<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import Pause from "@lucide/svelte/icons/pause";
  import { models } from "../lib/app";
  import Button from "./Button.svelte";

  interface Props {
    name: string;
    title: string;
    primary?: boolean;
    onbegun?: (name: string) => void;
  }
  const { name, title, primary = false, onbegun }: Props = $props();

  const VERBS = { active: "Pause", paused: "Resume", failed: "Try again" };
  const state = $derived(models.downloadOf(name)?.state);
  const active = $derived(state === "active");
  const verb = $derived(state ? VERBS[state] : "Download");

  function press() {
    if (active) return models.pause(name);
    void models.download(name);
    onbegun?.(name);
  }
</script>

<Button
  look={primary && !active ? "primary" : "plain"}
  testid="{active ? 'pause' : 'get'}-model-{name}"
  aria-label="{verb}: {title}"
  onclick={press}
>
  {#if active}<Pause />{:else}<Download />{/if}
  {verb}
</Button>
