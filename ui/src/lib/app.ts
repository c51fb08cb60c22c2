// State lives here and not in the screens, so that runs, downloads and the draft outlast them.
import { backend } from "./backend";
import { messageOf } from "./failure";
import { Commands } from "./state/commands.svelte";
import { Composer } from "./state/composer.svelte";
import { Models } from "./state/models.svelte";
import { Navigation } from "./state/navigation.svelte";
import { Notices } from "./state/notices.svelte";
import { PersonaDrafter } from "./state/persona-drafter.svelte";
import { Planner } from "./state/planner.svelte";
import { Resource } from "./state/resource.svelte";
import { Sessions } from "./state/sessions.svelte";
import { UnsavedFiles } from "./state/unsaved-files.svelte";
import type { Event } from "./types";

export const navigation = new Navigation();
export const commands = new Commands();
export const notices = new Notices();
export const personas = new Resource(backend.personas);
export const formats = new Resource(backend.formats);
export const casts = new Resource(backend.casts);
export const models = new Models(backend);
export const sessions = new Sessions(backend);
export const composer = new Composer(backend);
export const designPlanner = new Planner(backend.previewDebate, backend.createDebate);
export const reviewPlanner = new Planner(backend.previewReview, backend.createReview);
export const unsavedFiles = new UnsavedFiles(() => localStorage, "unsaved-persona-files");
export const unsavedCasts = new UnsavedFiles(() => localStorage, "unsaved-casts");
export const drafter = new PersonaDrafter(backend, unsavedFiles);

export async function loadPersonas(): Promise<void> {
  await personas.load();
  if (personas.value) composer.unseatMissing(personas.value);
}

/** For one just made, which the list does not hold yet. */
export async function showPersona(id: string): Promise<void> {
  await loadPersonas();
  navigation.go({ screen: "persona", id });
}

export async function showCast(id: string): Promise<void> {
  await casts.load();
  navigation.go({ screen: "cast", id });
}

const DROP_ELSEWHERE =
  "Files can be dropped on “Settle a design” or “Get a review”, under “New session”.";

function drop(paths: string[]): void {
  const taken = navigation.route.screen === "new" && composer.takeDropped(paths);
  if (taken) notices.dismiss(DROP_ELSEWHERE);
  else notices.add(DROP_ELSEWHERE);
}

function dispatch(event: Event): void {
  if (event.type === "notice") notices.add(event.text);
  else if (event.type === "menu") commands.run(event.command);
  else if (event.type === "dropped") drop(event.paths);
  else if (event.type === "model_progress" && models.isDownloading(event.model))
    models.report(event);
  else sessions.apply(event);
}

/** The command line works on the same data, and sends this window no events. */
export async function refresh(): Promise<void> {
  const { route } = navigation;
  await Promise.all([
    loadPersonas(),
    formats.load(),
    casts.load(),
    models.catalogue.load(),
    sessions.loadList(),
    route.screen === "session" && sessions.load(route.id),
  ]);
}

export async function start(): Promise<void> {
  try {
    await backend.subscribe(dispatch);
  } catch (error) {
    notices.add(`Live updates are off. Restart Conclave to get them back. ${messageOf(error)}`);
  }
  await refresh();
}
