interface Shortcut {
  does: string;
  /** As `KeyboardEvent.key`, in lower case. Ctrl, or Cmd on macOS, is always held. */
  key?: string;
  shift?: boolean;
  /** The native menu takes the keys of all the others, and sends the command itself. */
  inPage?: boolean;
}

export const COMMANDS = {
  new: { does: "New session", key: "n" },
  library: { does: "Search the library", key: "f" },
  models: { does: "Models" },
  personas: { does: "Personas" },
  casts: { does: "Casts" },
  settings: { does: "Settings", key: "," },
  submit: { does: "Begin, or save", key: "enter", inPage: true },
  pause: { does: "Pause or resume the session", key: "." },
  export: { does: "Export the session", key: "e" },
  "copy-result": { does: "Copy the result", key: "c", shift: true },
  "fold-all": { does: "Fold or unfold every turn" },
  sidebar: { does: "Hide or show the sidebar", key: "b", inPage: true },
  "zoom-in": { does: "Larger text", key: "=" },
  "zoom-out": { does: "Smaller text", key: "-" },
  "zoom-reset": { does: "Usual text size", key: "0" },
  shortcuts: { does: "This list", key: "/" },
} satisfies Record<string, Shortcut>;

export type Command = keyof typeof COMMANDS;

export const SHORTCUTS = Object.entries<Shortcut>(COMMANDS).flatMap(
  ([command, { key, ...rest }]) => (key === undefined ? [] : [{ command, key, ...rest }]),
);

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** Named commands, from the native menu or the keyboard, and what handles each just now. */
export class Commands {
  #handlers: { command: string; handle: () => unknown }[] = [];

  /** The latest handler wins. Gives the way to withdraw it: `$effect(() => commands.on(…))`. */
  on(command: Command, handle: () => unknown): () => void {
    const handler = { command, handle };
    this.#handlers.unshift(handler);
    return () => {
      this.#handlers = this.#handlers.filter((other) => other !== handler);
    };
  }

  /** Whether anything handled it. */
  run(command: string): boolean {
    const handler = this.#handlers.find((handler) => handler.command === command);
    handler?.handle();
    return handler !== undefined;
  }

  /** Whether the keys were those of a command that is handled. */
  press(press: Press): boolean {
    if (!(press.ctrlKey || press.metaKey) || press.altKey) return false;
    const shortcut = SHORTCUTS.find(
      ({ key, shift = false, inPage }) =>
        inPage && key === press.key.toLowerCase() && shift === press.shiftKey,
    );
    return shortcut !== undefined && this.run(shortcut.command);
  }
}
