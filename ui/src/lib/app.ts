// State lives here and not in the screens, so that runs, downloads and the draft outlast them.
import { backend } from "./backend";
import { messageOf } from "./failure";
import { Composer } from "./state/composer.svelte";
import { Models } from "./state/models.svelte";
import { Navigation } from "./state/navigation.svelte";
import { Notices } from "./state/notices.svelte";
import { PersonaDrafter } from "./state/persona-drafter.svelte";
import { Resource } from "./state/resource.svelte";
import { Sessions } from "./state/sessions.svelte";
import { UnsavedFiles } from "./state/unsaved-files.svelte";
import type { Event } from "./types";

export const navigation = new Navigation();
export const notices = new Notices();
export const personas = new Resource(backend.personas);
export const formats = new Resource(backend.formats);
export const models = new Models(backend);
export const sessions = new Sessions(backend);
export const composer = new Composer(backend);
export const unsavedFiles = new UnsavedFiles(() => localStorage);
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

function dispatch(event: Event): void {
  if (event.type === "notice") notices.add(event.text);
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
