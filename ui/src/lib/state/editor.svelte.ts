import { failureOf } from "../failure";
import type { Failure } from "../types";
import { Action } from "./action.svelte";
import { Resource } from "./resource.svelte";
import type { UnsavedFiles } from "./unsaved-files.svelte";

/** How a persona or a cast is read, and passes between its text and its form. */
export interface Edited<Form> {
  stored: () => Promise<string>;
  toForm: (text: string) => Promise<Form>;
  /** `text` with the form's changes. */
  fromForm: (form: Form, text: string) => Promise<string>;
}

/**
 * One edit, seen as a form or as text. A form's changes are kept beside the text that it was read
 * from, and join it only when the text is wanted, so a form can be left half filled in.
 */
export class Editor<Form> {
  readonly stored: Resource<string>;
  readonly saving = new Action();
  saved = $state(false);
  form = $state<Form | null>(null);
  /** Why the text has no form. */
  formless = $state.raw<Failure | null>(null);
  #wantsForm = $state(true);
  /** The text that `form` was read from, and the form as it was then. */
  #opened = { text: "", pristine: "null" };
  #openings = 0;
  readonly #id: string | null;
  readonly #edits: UnsavedFiles;
  readonly #edited: Edited<Form>;
  readonly text = $derived.by(() => this.#edits.get(this.#id) ?? this.stored.value);

  constructor(id: string | null, edits: UnsavedFiles, edited: Edited<Form>) {
    this.#id = id;
    this.#edits = edits;
    this.#edited = edited;
    this.stored = new Resource(edited.stored);
  }

  get unsaved(): boolean {
    return this.#edits.has(this.#id);
  }

  get showsForm(): boolean {
    return this.#wantsForm && this.formless === null;
  }

  /** Reads the form from the text as it now stands. */
  async open(): Promise<void> {
    const [text, opening] = [this.text, ++this.#openings];
    if (text === null || !this.#wantsForm) return;
    try {
      const pristine = JSON.stringify(await this.#edited.toForm(text));
      if (opening !== this.#openings) return;
      this.#opened = { text, pristine };
      this.form = JSON.parse(this.#edits.formOf(this.#id) ?? pristine) as Form;
      this.formless = null;
    } catch (error) {
      if (opening === this.#openings) [this.form, this.formless] = [null, failureOf(error)];
    }
  }

  /** Keeps the form, given as JSON, after any change to it. */
  keepForm(form: string): void {
    const { text, pristine } = this.#opened;
    if (form !== "null") this.#keep(text, form === pristine ? undefined : form);
  }

  edit(text: string): void {
    // Mending a text that has no form must not take the field away in the middle of a word.
    this.#wantsForm = false;
    this.#keep(text);
  }

  #keep(text: string, form?: string): void {
    if (text === this.stored.value && form === undefined) this.#edits.discard(this.#id);
    else this.#edits.set(this.#id, text, this.stored.value ?? undefined, form);
  }

  /** The text, with the form's changes. */
  async current(): Promise<string> {
    const [text, form] = [this.text ?? "", this.#edits.formOf(this.#id)];
    return form === undefined ? text : this.#edited.fromForm(JSON.parse(form) as Form, text);
  }

  async showText(): Promise<void> {
    if (this.text === null) return;
    this.edit(await this.current());
    [this.form, this.formless] = [null, null];
  }

  async showForm(): Promise<void> {
    this.#wantsForm = true;
    await this.open();
  }

  /** Whether another program has changed it since the edit began. */
  async isOvertaken(): Promise<boolean> {
    await this.stored.load();
    return this.stored.value !== null && this.#edits.isOvertaken(this.#id, this.stored.value);
  }

  async save<Saved>(write: (text: string) => Promise<Saved>): Promise<Saved> {
    const saved = await write(await this.current());
    await this.stored.load();
    await this.discard();
    this.saved = true;
    return saved;
  }

  async discard(): Promise<void> {
    this.#edits.discard(this.#id);
    this.saving.error = this.formless = null;
    await this.open();
  }
}
