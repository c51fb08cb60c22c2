import { SvelteMap, SvelteSet } from "svelte/reactivity";
import type { TurnPlace } from "../types";

class Voice {
  text = $state("");
  readonly place: TurnPlace;

  constructor(place: TurnPlace) {
    this.place = place;
  }
}

const LIST = new Intl.ListFormat("en");

/**
 * The turns that are being spoken. Their words are kept apart from the transcript, so that a new
 * word costs the same however long that is.
 */
export class Floor {
  /** The keys of the turns that have been spoken at the same time as another seat's. */
  readonly together = new SvelteSet<string>();
  readonly #voices = new SvelteMap<string, Voice>();

  /** A turn that starts again, as after a pause, starts without its earlier words. */
  take(place: TurnPlace): void {
    for (const { place: other } of this.#voices.values()) {
      if (place.hidden || other.hidden || other.seat === place.seat) continue;
      this.together.add(other.key).add(place.key);
    }
    this.#voices.set(place.key, new Voice(place));
  }

  append(key: string, text: string): void {
    const voice = this.#voices.get(key);
    if (voice) voice.text += text;
  }

  leave(key: string): void {
    this.#voices.delete(key);
  }

  clear(): void {
    this.#voices.clear();
  }

  textOf(key: string): string {
    return this.#voices.get(key)?.text ?? "";
  }

  /** Such as "Kant is speaking · Hume and Arendt are reading". Empty if nobody has the floor. */
  get activity(): string {
    const doing = ({ place, text }: Voice) =>
      place.hidden ? "working" : text.trim() ? "speaking" : "reading";
    const named: string[] = [];
    const parts = ["speaking", "reading", "working"].flatMap((verb) => {
      const from = named.length;
      for (const voice of this.#voices.values()) {
        const { speaker } = voice.place;
        if (doing(voice) === verb && !named.includes(speaker)) named.push(speaker);
      }
      const names = named.slice(from);
      if (names.length === 0) return [];
      return `${LIST.format(names)} ${names.length > 1 ? "are" : "is"} ${verb}`;
    });
    return parts.join(" · ");
  }
}
