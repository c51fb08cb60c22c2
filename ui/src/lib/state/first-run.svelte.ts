export const FIRST_STEPS = ["Model", "Question", "Thinkers"] as const;

/** The way from nothing to a first debate. It takes the start screen's place until it is over. */
export class FirstRun {
  state = $state<"undecided" | "on" | "over">("undecided");
  step = $state<(typeof FIRST_STEPS)[number]>("Model");

  /** Only the first answer counts: the model that arrives on the way must not end it. */
  decide(needed: boolean): void {
    if (this.state === "undecided") this.state = needed ? "on" : "over";
  }

  end(): void {
    this.state = "over";
  }
}
