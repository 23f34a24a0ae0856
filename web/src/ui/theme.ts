import { create } from "zustand";
import { readStored, writeStored } from "./storage.ts";

export const THEMES = [
  { value: "system", label: "As the system" },
  { value: "light", label: "Light" },
  { value: "dark", label: "Dark" },
] as const;

export type Theme = (typeof THEMES)[number]["value"];

export const useTheme = create<{ theme: Theme }>(() => {
  const stored = readStored("localStorage", "theme");
  return { theme: THEMES.find(({ value }) => value === stored)?.value ?? "system" };
});

export function applyTheme(): void {
  document.documentElement.dataset.theme = useTheme.getState().theme;
}

export function setTheme(theme: Theme): void {
  useTheme.setState({ theme });
  writeStored("localStorage", "theme", theme);
  applyTheme();
}
