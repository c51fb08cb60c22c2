<script lang="ts">
  import { untrack } from "svelte";
  import Field from "../../../components/Field.svelte";
  import FormDialog from "../../../components/FormDialog.svelte";
  import { sessions } from "../../../lib/app";
  import { dayIn, nameOfDay } from "../../../lib/days";
  import type { Session } from "../../../lib/state/session.svelte";

  const { session, onclose }: { session: Session; onclose: () => void } = $props();

  const SPANS = { "In a week": 7, "In a month": 30, "In three months": 91, "In a year": 365 };

  const set = untrack(() => session.summary.revisit);
  const options = [
    ...Object.entries(SPANS).map(([name, days]) => [dayIn(days), name] as const),
    ["other", "On a day of my choosing"] as const,
    ...(set ? [["never", "Do not ask me"] as const] : []),
  ];
  let when = $state(set && !set.is_due ? "other" : dayIn(30));
  let other = $state(set && !set.is_due ? set.on : dayIn(14));
  const day = $derived(when === "never" ? null : when === "other" ? other : when);
  const fault = $derived(
    day !== null && day < dayIn(0) ? "Choose today or a later day." : undefined,
  );

  async function work() {
    if (fault) throw new Error(fault);
    await sessions.revisitOn(session, day);
  }
</script>

<FormDialog title="When shall Conclave ask?" verb="Set" testid="confirm-date" {work} {onclose}>
  <Field label="Ask me" testid="revisit-when" {options} bind:value={when} />
  <Field
    label="Day"
    type="date"
    testid="revisit-day"
    min={dayIn(0)}
    {fault}
    bind:value={() => day ?? "", (typed: string) => ([when, other] = ["other", typed])}
  />
  <p class="hint">
    {day === null
      ? "You can still say how it went at any time."
      : `When you open Conclave${fault ? "" : ` on ${nameOfDay(day)} or later`}, it asks what you chose and how it went.`}
  </p>
</FormDialog>
