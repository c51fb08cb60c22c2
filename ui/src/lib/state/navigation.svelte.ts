/** The screens that the sidebar and the menu lead to. */
export const PLACES = ["new", "library", "personas", "casts", "models", "settings"] as const;
export type Place = (typeof PLACES)[number];

export type Route =
  | { [Screen in Place]: { screen: Screen } }[Place]
  | { screen: "models"; tab?: "servers" }
  | { screen: "new-persona" }
  | { screen: "persona"; id: string }
  | { screen: "cast"; id: string }
  /** `turn` is the key of the turn or remark to show. */
  | { screen: "session"; id: string; turn?: string };

export function placeOf({ screen }: Route): Place | null {
  if (screen === "persona" || screen === "new-persona") return "personas";
  if (screen === "cast") return "casts";
  return screen === "session" ? null : screen;
}

export class Navigation {
  route = $state.raw<Route>({ screen: "new" });

  go(route: Route): void {
    this.route = route;
  }
}
