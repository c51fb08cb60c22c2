export type Route =
  | { screen: "new" }
  | { screen: "models" }
  | { screen: "personas" }
  | { screen: "new-persona" }
  | { screen: "persona"; id: string }
  | { screen: "casts" }
  | { screen: "cast"; id: string }
  /** `turn` is the key of the turn or remark to show. */
  | { screen: "session"; id: string; turn?: string };

export class Navigation {
  route = $state.raw<Route>({ screen: "new" });

  go(route: Route): void {
    this.route = route;
  }
}
