<script lang="ts">
  import Copy from "@lucide/svelte/icons/copy";
  import Eye from "@lucide/svelte/icons/eye";
  import Branch from "@lucide/svelte/icons/git-branch";
  import Redo from "@lucide/svelte/icons/rotate-cw";
  import { navigation, sessions } from "../../../lib/app";
  import { messageOf } from "../../../lib/failure";
  import type { Session } from "../../../lib/state/session.svelte";
  import type { TurnView } from "../../../lib/types";
  import Menu from "../Menu.svelte";

  const { turn, name, session }: { turn: TurnView; name: string; session: Session } = $props();

  const reading = $derived(session.reading);
  const asking = (what: "prompt" | "redo" | "branch") => ({
    testid: `turn-${what}`,
    act: () => (reading.asked = { what, turn }),
  });
  const copy = () => reading.copy("The turn", turn.text.trim());
  const rerun = () =>
    sessions.rerun(session).then(
      ({ id }) => navigation.go({ screen: "session", id }),
      (error: unknown) => (reading.message = messageOf(error)),
    );
  const items = () => [
    { name: "Copy", icon: Copy, testid: "turn-copy", act: copy },
    { name: "What this seat saw", icon: Eye, ...asking("prompt") },
    ...(session.summary.earlier_version
      ? [{ name: "Run again from the start", icon: Redo, testid: "turn-rerun", act: rerun }]
      : [
          { name: "Redo this turn…", icon: Redo, ...asking("redo") },
          { name: "Branch from here…", icon: Branch, ...asking("branch") },
        ]),
  ];
</script>

<Menu label="More for {name}" testid="turn-menu" {items} />
