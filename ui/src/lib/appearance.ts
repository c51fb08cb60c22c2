import type { Preferences } from "./types";

export function applyAppearance(preferences: Preferences | null, systemIsDark: boolean): void {
  const { theme = "system", zoom = 100 } = preferences ?? {};
  const root = document.documentElement;
  root.dataset.theme = theme === "system" ? (systemIsDark ? "dark" : "light") : theme;
  root.style.setProperty("--zoom", String(zoom / 100));
}
