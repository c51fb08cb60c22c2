<script lang="ts">
  import { backend } from "../../../lib/backend";
  import type { Session } from "../../../lib/state/session.svelte";
  import ChoiceDialog from "./ChoiceDialog.svelte";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();

  const FORMS = [
    ["markdown", "Markdown", "One file, the result first. Reads well on GitHub and in Obsidian."],
    ["html", "Web page", "One HTML file that needs nothing else, and prints well."],
    ["folder", "Folder", "The protocol’s own files, with one for each seat."],
    ["json", "JSON", "Every turn with its exact prompt, for your own scripts."],
  ] as const;

  const choices = FORMS.map(([form, name, line]) => ({
    name,
    line,
    testid: `export-${form}`,
    async work() {
      const { id, reading } = session;
      const path = await (form === "folder"
        ? backend.exportFolder(id)
        : backend.exportFile(id, form));
      if (path !== null) reading.message = `Saved to ${path}`;
    },
  }));
</script>

<ChoiceDialog title="Export this session" {choices} {onclose} />
