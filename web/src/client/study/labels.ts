// What a chart calls an axis's values.
import { placeholder } from "./axes.ts";
import type { Plan } from "./plan.ts";

/** Without its folders, its compression and its format: "runs/605.mcf.trace.xz" is "605.mcf". */
function shortName(path: string): string {
  const file = path.replace(/^.*[/\\]/, "").replace(/\.(gz|xz|zst|bz2)\b/i, "");
  return file.replace(/(?<=[a-z].*)\.[a-z]\w*(?=$| \()/i, "");
}

/** An axis of traces goes by their short names, if those tell them apart. */
export function tickLabels(axis: Plan["axes"][number] | undefined, script: string): string[] {
  if (!axis) return [];
  const labels = axis.ticks.map(({ label }) => label);
  const runs = (text: string | null, name: string): boolean =>
    (text ?? "").split("\n").some((line) => /^\s*trace\b/i.test(line) && line.includes(name));
  const short = labels.map((label, tick) => {
    const own = runs(axis.variants[tick]?.script ?? null, label.replace(/ \(\w+\)$/, ""));
    return own || runs(script, placeholder(axis)) ? shortName(label) : label;
  });
  return new Set(short).size === short.length && short.every(Boolean) ? short : labels;
}
