<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Eye from "@lucide/svelte/icons/eye";
  import Branch from "@lucide/svelte/icons/git-branch";
  import Redo from "@lucide/svelte/icons/rotate-cw";
  import type { Reading } from "../../../lib/state/reading.svelte";
  import type { TurnView } from "../../../lib/types";
  import Menu from "../Menu.svelte";

  const { turn, name, reading }: { turn: TurnView; name: string; reading: Reading } = $props();

  const asking = (what: "prompt" | "redo" | "branch") => ({
    testid: `turn-${what}`,
    act: () => (reading.asked = { what, turn }),
  });
  const copy = () => reading.copy("The turn", turn.text.trim());
  const items = () => [
    { name: "Copy", icon: Copy, testid: "turn-copy", act: copy },
    { name: "What this seat saw", icon: Eye, ...asking("prompt") },
    { name: "Redo this turn…", icon: Redo, ...asking("redo") },
    { name: "Branch from here…", icon: Branch, ...asking("branch") },
  ];
</script>

<Menu label="More for {name}" testid="turn-menu" {items} />
