// The values that a new axis begins with.
import type { Analysis, Axis, Scenario, SettingInfo } from "../../../client/protocol/index.ts";
import { withSetting } from "../../../client/study/axes.ts";
import { parseQuantity, writeQuantity } from "../../../client/study/quantity.ts";
import { expandValue } from "../../../client/study/range.ts";

type Analyse = (scenario: Scenario) => Promise<Analysis>;

const ENOUGH = 3;

/** Spreads round the present value, the best first, each as its two ends and its stride. */
function spreads({ kind }: SettingInfo, present: string): [string, string, string][] {
  const { value = 0, family = "" } = parseQuantity(present) ?? {};
  const between = (from: number, to: number, stride: string): [string, string, string] => [
    writeQuantity(from, family),
    writeQuantity(to, family),
    stride,
  ];
  const divisor = [4, 2].find((by) => kind !== "count" || Number.isInteger(value / by)) ?? 1;
  return [
    ...(family === "share" ? [between(0, 1, "step 25%")] : []),
    ...(value > 0 ? [between(value / divisor, value * 4, "times 2")] : []),
    ...(value > 0 && kind === "count"
      ? [between(Math.max(value - 2, 0), value + 2, "step 1")]
      : []),
  ];
}

/** Every choice, or a spread of values that the core accepts in this scenario. */
async function suggestValues(
  info: SettingInfo,
  scenario: Scenario,
  analyse: Analyse,
): Promise<string[]> {
  if (info.kind === "choice") return info.choices.map(({ value }) => value);
  if (info.kind === "flag") return ["false", "true"];
  const { settings, problems } = await analyse(scenario);
  const present = settings[info.key]?.value ?? info.default;
  const isAccepted = async (value: string): Promise<boolean> =>
    (await analyse(withSetting(scenario, info.key, value))).problems.every(({ cause }) =>
      problems.some((old) => old.cause === cause),
    );
  let best = { count: 1, values: [present] };
  for (const [from, to, stride] of spreads(info, present)) {
    const all = expandValue(`${from} to ${to} ${stride}`);
    const accepted = await Promise.all(all.map(isAccepted));
    const kept = all.filter((_, index) => accepted[index]);
    if (kept.length <= best.count) continue;
    const unbroken = accepted.lastIndexOf(true) - accepted.indexOf(true) < kept.length;
    const range = `${kept[0] ?? from} to ${kept.at(-1) ?? to} ${stride}`;
    best = { count: kept.length, values: unbroken ? [range] : kept };
    if (best.count >= ENOUGH) break;
  }
  return best.values;
}

export async function settingAxis(
  info: SettingInfo,
  scenario: Scenario,
  analyse: Analyse,
): Promise<Axis> {
  const values = await suggestValues(info, scenario, analyse);
  return { name: info.key, settings: [info.key], values, variants: [] };
}
