// Warnings about an axis that does less than it seems to.
import type { PlannedAxis } from "./axes.ts";
import type { Plan, Run } from "./plan.ts";
import type { ResultLookup } from "./results.ts";

/** `applying` holds the settings that apply in at least one run. */
export function axisNotes(
  axes: readonly PlannedAxis[],
  runs: readonly Run[],
  applying: ReadonlySet<string>,
): string[] {
  const scripts = [...new Set(runs.map(({ scenario }) => scenario.script))];
  return axes
    .flatMap(({ settings }) => settings.filter((key) => key !== "preset"))
    .flatMap((key) =>
      applying.has(key)
        ? scripts.flatMap((script) => overrides(key, script)).slice(0, 1)
        : `\`${key}\` does not apply with the other settings, so its axis changes nothing.`,
    );
}

/** An option such as `count=64` overrides the setting of its command that ends in its name. */
function overrides(key: string, script: string): string[] {
  const parts = key.split(".");
  const option = `${parts.at(-1)}=`;
  return script.split("\n").flatMap((line, index) => {
    const words = line.replace(/#.*/, "").trim().toLowerCase().split(/\s+/);
    const reads = parts[0] === "workload" || parts.includes(words[0] ?? "");
    const word = words.find((candidate) => candidate.startsWith(option));
    if (!reads || !word) return [];
    return `Script line ${index + 1} says \`${word}\`, so that line ignores the axis \`${key}\`.`;
  });
}

/** The plan's notes, and one for each other axis along which every metric came out the same. */
export function studyNotes(plan: Plan, results: ResultLookup): string[] {
  const prints = plan.points.map(({ runs }) => {
    const result = runs[0] && results.get(runs[0].key);
    return result?.status === "ok" ? JSON.stringify([result.metrics, result.outcome]) : null;
  });
  if (prints.includes(null)) return [...plan.notes];
  const idle = plan.axes.filter(({ ticks, settings }, axis) => {
    const noted = settings.some((key) => plan.notes.some((note) => note.includes(`\`${key}\``)));
    const stride = plan.axes.slice(axis + 1).reduce((count, next) => count * next.ticks.length, 1);
    const same = plan.points.every(
      ({ at }, index) => at[axis] === 0 || prints[index] === prints[index - stride],
    );
    return ticks.length > 1 && !noted && same;
  });
  return [...plan.notes, ...idle.map(({ label }) => `No metric changes along “${label}”.`)];
}
