// What a trace that the user brings does to a study.
import { appendTraces, BLOCK_DEFAULTS, isAboutStorage } from "../../../client/bring.ts";
import type { Catalog, Study, Variant } from "../../../client/protocol/index.ts";
import {
  changeScripts,
  scriptsIn,
  withOnlyScript,
  writesScript,
} from "../../../client/study/scripts.ts";
import type { NewTrace } from "../../../traces/TraceDialog.tsx";
import { addAxis, replaceAxis } from "./axes.ts";

const TRACE_AXIS = "Trace";

const isOneTrace = (script: string): boolean => /^trace .*$/.test(script.trim());

/** Whether each point runs one trace and nothing else, so that another can be set beside them. */
export const comparesTraces = (study: Study): boolean =>
  scriptsIn(study).every(isOneTrace) &&
  study.axes.filter(writesScript).every(({ name, variants }) => name === TRACE_AXIS && variants[0]);

/** The machine and its axes stay. Whatever chose the old script, or measured only it, goes. */
function alone(before: Study, { reference, entry }: NewTrace, { settings }: Catalog): Study {
  let study = withOnlyScript(before, appendTraces("", [reference]));
  const { chart } = study;
  const isBlock = entry === "drive";
  const suits = chart.metrics.length === 0 || chart.metrics.some(isAboutStorage) === isBlock;
  study = {
    ...study,
    chart: suits ? chart : { ...chart, metrics: [], label: "" },
  };
  const protection = settings.find(({ key }) => key === BLOCK_DEFAULTS.setting);
  if (!isBlock || !protection || study.axes.length > 0) return study;
  const values = protection.choices.map(({ value }) => value);
  const axis = { name: protection.key, settings: [protection.key], values, variants: [] };
  return { ...study, ...addAxis(study, axis) };
}

function beside(study: Study, { reference }: NewTrace): Study {
  const variantOf = (label: string, script: string): Variant => ({
    label,
    script,
    preset: null,
    set: {},
  });
  const index = study.axes.findIndex(({ name }) => name === TRACE_AXIS);
  const { script } = study.scenario;
  const [, quoted, word = ""] = /^trace (?:"(.*)"|(\S+))/.exec(script.trim()) ?? [];
  const earlier = study.axes[index]?.variants ?? [variantOf(quoted ?? word, script)];
  const isTaken = earlier.some(({ label }) => label === reference.name);
  const label = isTaken ? `${reference.name} (${reference.id})` : reference.name;
  const variants = [...earlier, variantOf(label, appendTraces("", [reference]))];
  const axis = { name: TRACE_AXIS, settings: [], values: [], variants };
  return { ...study, ...(index < 0 ? addAxis(study, axis) : replaceAxis(study, index, axis)) };
}

export function withTrace(study: Study, trace: NewTrace, catalog: Catalog): Study {
  if (trace.placement === "alone") return alone(study, trace, catalog);
  if (trace.placement === "beside") return beside(study, trace);
  return changeScripts(study, (script) => appendTraces(script, [trace.reference]));
}
