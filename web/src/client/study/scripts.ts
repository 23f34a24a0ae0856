// A study's scripts as it writes them, before its axes fill their gaps.
import type { Axis, Study } from "../protocol/index.ts";

export function scriptsIn({ scenario, axes }: Study): string[] {
  const variants = axes.flatMap((axis) => axis.variants);
  return [scenario.script, ...variants.flatMap(({ script }) => script ?? [])];
}

export function changeScripts(study: Study, change: (script: string) => string): Study {
  const axes = study.axes.map((axis) => ({
    ...axis,
    variants: axis.variants.map((variant) => ({
      ...variant,
      script: variant.script === null ? null : change(variant.script),
    })),
  }));
  return { ...study, axes, scenario: { ...study.scenario, script: change(study.scenario.script) } };
}

export const writesScript = ({ settings, variants }: Axis): boolean =>
  variants.length > 0 ? variants.some(({ script }) => script !== null) : settings.length === 0;

/** The study with one script for every point, and so without the axes that chose among others. */
export function withOnlyScript(study: Study, script: string): Study {
  const gone = study.axes.filter(writesScript).map(({ name }) => name);
  const stays = (name: string): boolean => !gone.includes(name);
  const baseline = Object.entries(study.baseline).filter(([name]) => stays(name));
  const { chart } = study;
  return {
    ...study,
    scenario: { ...study.scenario, script },
    axes: study.axes.filter(({ name }) => stays(name)),
    baseline: Object.fromEntries(baseline),
    chart: {
      ...chart,
      x: stays(chart.x) ? chart.x : "",
      series: stays(chart.series) ? chart.series : "",
      mean: chart.mean.filter(stays),
      normalise: baseline.length > 0 ? chart.normalise : null,
    },
  };
}
