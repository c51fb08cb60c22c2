// Events and stored turns arrive in no fixed order, so every change here is a merge in which a
// finished turn wins. An untouched turn keeps its identity, and so is not drawn again.
import type { Detail, RemarkView, Section as SectionType, TurnPlace, TurnView } from "./types";

export interface Turn {
  readonly place: TurnPlace;
  /** Empty until it is done: the words so far are on the session's floor. */
  readonly text: string;
  readonly done: boolean;
  /** No model wrote it. */
  readonly isRemark: boolean;
  /** The record of a finished turn that a model wrote. */
  readonly spoken?: TurnView;
  /** What a remark's text says, as data. */
  readonly detail?: Detail;
}

/** In reading order, without hidden turns. */
export type Transcript = readonly Turn[];

/** A run of turns under one heading. */
export interface Section {
  readonly key: string;
  readonly type: SectionType;
  readonly title: string;
  readonly isResult: boolean;
  readonly turns: Turn[];
}

function merge(transcript: Transcript, incoming: Turn[]): Transcript {
  const turns = new Map(transcript.map((turn) => [turn.place.key, turn]));
  for (const turn of incoming) {
    const { key, hidden } = turn.place;
    if (turns.get(key)?.done) continue;
    // A turn that streamed in the open ends hidden when it is rejected.
    if (hidden) turns.delete(key);
    else turns.set(key, turn);
  }
  return [...turns.values()].sort((a, b) => a.place.order - b.place.order);
}

export function startTurn(transcript: Transcript, place: TurnPlace): Transcript {
  return merge(transcript, [{ place, text: "", done: false, isRemark: false }]);
}

export function finishTurns(transcript: Transcript, turns: TurnView[]): Transcript {
  return merge(
    transcript,
    turns.map((turn) => ({
      place: turn,
      text: turn.text,
      done: true,
      isRemark: false,
      spoken: turn,
    })),
  );
}

export function addRemarks(transcript: Transcript, remarks: RemarkView[]): Transcript {
  return merge(
    transcript,
    remarks.map((remark) => ({
      place: remark,
      text: remark.text,
      done: true,
      isRemark: true,
      detail: remark.detail ?? undefined,
    })),
  );
}

export function dropTurn(transcript: Transcript, key: string): Transcript {
  return transcript.filter((turn) => turn.done || turn.place.key !== key);
}

export function dropUnfinished(transcript: Transcript): Transcript {
  return transcript.filter((turn) => turn.done);
}

export function sectionsOf(transcript: Transcript, resultTypes: SectionType[]): Section[] {
  const sections: Section[] = [];
  const seen = new Map<string, number>();
  for (const turn of transcript) {
    const { section: title, section_type: type } = turn.place;
    const last = sections.at(-1);
    if (last?.title === title) {
      last.turns.push(turn);
    } else {
      // A title can recur, and a section's first turn is not always the first to start.
      const count = seen.get(title) ?? 0;
      seen.set(title, count + 1);
      const isResult = resultTypes.includes(type);
      sections.push({ key: `${count} ${title}`, type, title, isResult, turns: [turn] });
    }
  }
  return sections;
}

/** Those of `keys` that can be read, in reading order, each named so that no two look alike. */
export function linksTo(transcript: Transcript, keys: string[]): { key: string; name: string }[] {
  const seen = new Map<string, number>();
  return transcript
    .filter(({ place }) => keys.includes(place.key))
    .map(({ place }) => {
      const name = place.section ? `${place.speaker}, ${place.section}` : place.speaker;
      const count = (seen.get(name) ?? 0) + 1;
      seen.set(name, count);
      return { key: place.key, name: count > 1 ? `${name} (${count})` : name };
    });
}

/** The id of a turn's element. */
export function anchorOf(key: string): string {
  return `turn-${key}`;
}
