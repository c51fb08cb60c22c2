// State lives here and not in the screens, so that runs, downloads and the draft outlast them.
import { backend } from "./backend";
import { messageOf } from "./failure";
import { Composer } from "./state/composer.svelte";
import { Models } from "./state/models.svelte";
import { Navigation } from "./state/navigation.svelte";
import { Notices } from "./state/notices.svelte";
import { Resource } from "./state/resource.svelte";
import { Sessions } from "./state/sessions.svelte";
import type { Event } from "./types";

export const navigation = new Navigation();
export const notices = new Notices();
export const personas = new Resource(backend.personas);
export const models = new Models(backend);
export const sessions = new Sessions(backend);
export const composer = new Composer();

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
    personas.load(),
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
