<script lang="ts">
  import { backend } from "../../../lib/backend";
  import type { Session } from "../../../lib/state/session.svelte";
  import ChoiceDialog from "./ChoiceDialog.svelte";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();

  const BRIEFS = [
    [
      "html",
      "One page to send",
      "The question, the result and the models, as a web page that prints well.",
    ],
    ["markdown", "The same page as Markdown", "For GitHub, Obsidian or a message."],
  ] as const;
  const WHOLES = [
    ["markdown", "Everything, as Markdown", "One file: the result first, and then the transcript."],
    ["html", "Everything, as a web page", "One file that needs nothing else."],
    ["folder", "A folder", "Several files, with one for each seat."],
    ["json", "JSON", "Every turn with its exact prompt, for your own scripts."],
  ] as const;

  function choice([form, name, line]: (typeof BRIEFS | typeof WHOLES)[number], brief: boolean) {
    async function work() {
      const { id, reading } = session;
      const path = await (form === "folder"
        ? backend.exportFolder(id)
        : backend.exportFile(id, form, brief));
      if (path !== null) reading.message = `Saved to ${path}`;
    }
    return { name, line, testid: `export-${brief ? "brief-" : ""}${form}`, work };
  }

  const choices = $derived([
    ...(session.hasResult ? BRIEFS.map((one) => choice(one, true)) : []),
    ...WHOLES.map((one) => choice(one, false)),
  ]);
</script>

<ChoiceDialog title="Export this session" {choices} {onclose} />
