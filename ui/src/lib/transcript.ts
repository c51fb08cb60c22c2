// Events and stored turns arrive in no fixed order, so every change here is a merge in which a
// finished turn wins. An untouched turn keeps its identity, and so is not drawn again.
import type { TurnPlace, TurnView } from "./types";

export interface Turn {
  readonly place: TurnPlace;
  readonly text: string;
  readonly done: boolean;
}

/** In reading order, without hidden turns. */
export type Transcript = readonly Turn[];

export interface Section {
  readonly key: string;
  readonly title: string;
  readonly isResult: boolean;
  readonly turns: Turn[];
}

const RESULT_TITLE = "Insights for the User";

function merge(transcript: Transcript, incoming: Turn[]): Transcript {
  const turns = new Map(transcript.map((turn) => [turn.place.key, turn]));
  for (const turn of incoming) {
    if (!turn.place.hidden && !turns.get(turn.place.key)?.done) turns.set(turn.place.key, turn);
  }
  return [...turns.values()].sort((a, b) => a.place.order - b.place.order);
}

/** A turn that starts again, as after a stop, starts without its earlier words. */
export function startTurn(transcript: Transcript, place: TurnPlace): Transcript {
  return merge(transcript, [{ place, text: "", done: false }]);
}

export function appendText(transcript: Transcript, key: string, text: string): Transcript {
  return transcript.map((turn) =>
    turn.place.key === key && !turn.done ? { ...turn, text: turn.text + text } : turn,
  );
}

export function finishTurns(transcript: Transcript, turns: TurnView[]): Transcript {
  return merge(
    transcript,
    turns.map((turn) => ({ place: turn, text: turn.text, done: true })),
  );
}

export function dropUnfinished(transcript: Transcript): Transcript {
  return transcript.filter((turn) => turn.done);
}

export function sectionsOf(transcript: Transcript): Section[] {
  const sections: Section[] = [];
  for (const turn of transcript) {
    const title = turn.place.section;
    const last = sections.at(-1);
    if (last?.title === title) {
      last.turns.push(turn);
    } else {
      // A title can recur, and a section's first turn is not always the first to start.
      const key = `${sections.filter((section) => section.title === title).length} ${title}`;
      sections.push({ key, title, isResult: title === RESULT_TITLE, turns: [turn] });
    }
  }
  return sections;
}
