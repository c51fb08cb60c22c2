import type { Preferences } from "./types";

/**
 * A wide window has larger text. A media rule cannot do that: WebKit would keep the old sizes until
 * the next click, and then move the page under the pointer.
 */
export function applyAppearance(
  preferences: Preferences | null,
  systemIsDark: boolean,
  isWide: boolean,
): void {
  const { theme = "system", zoom = 100 } = preferences ?? {};
  const root = document.documentElement;
  root.dataset.theme = theme === "system" ? (systemIsDark ? "dark" : "light") : theme;
  root.style.setProperty("--zoom", String((zoom / 100) * (isWide ? 1.125 : 1)));
}
