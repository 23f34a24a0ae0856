import { useSessionState } from "../../session/context.ts";
import { useWorkspaceState } from "../context.ts";

export const NAMED = "memory.protection";

/** The keys by which the scenario departs from its named design. */
export function useChangedParts(): string[] {
  const infos = useSessionState(({ catalog }) => catalog?.settings) ?? [];
  const parts = useSessionState(({ review }) => review?.analysis.parts) ?? [];
  const set = useWorkspaceState(({ work }) => work?.scenario.set) ?? {};
  const own = infos.filter(({ key }) => parts.some(({ settings }) => settings.includes(key)));
  const groups = new Set(own.map(({ group }) => group));
  return infos
    .filter(({ key, group }) => key !== NAMED && groups.has(group) && key in set)
    .map(({ key }) => key);
}

export const withoutChanges = (keys: string[]): Record<string, null> =>
  Object.fromEntries(keys.map((key) => [key, null]));
