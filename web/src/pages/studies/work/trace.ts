// A trace file given to a study.
import { InputError } from "../../../client/problem.ts";
import { formatTraceLine } from "../../../client/traces.ts";
import { TraceJob } from "../../../traces/job.ts";
import { keepTrace } from "../../../traces/library.ts";
import { formatNumber } from "../../../ui/format.ts";
import { notify } from "../../../ui/notices.ts";
import { Connection } from "../../../worker/connection.ts";
import { edit, useDraft } from "./draft.ts";

/** Keeps the file for the runs, and adds a `trace` line unless the study names it already. */
export async function addTrace(file: File): Promise<void> {
  const { name } = file;
  const wantedBy = useDraft.getState().draft?.id;
  notify({ tone: "remark", title: `Reading ${name}…` });
  // A worker of its own, so that a long trace neither delays the form nor stays in its heap.
  const reader = new Connection((detail) =>
    notify({ tone: "error", title: `${name} could not be read.`, detail }),
  );
  const reading = await new TraceJob(reader)
    .read(file, {}, () => undefined)
    .finally(() => reader.close());
  if (!reading) return;
  if (reading.problem) {
    const fix = `${reading.problem.fix} The workbench's File menu can map a trace's columns.`;
    throw new InputError([{ ...reading.problem, fix }]);
  }
  const { id, format, records } = reading.summary;
  await keepTrace(name, id, file);
  const { draft, traces } = useDraft.getState();
  if (!draft || draft.id !== wantedBy) return;
  const { scenario, axes } = draft.study;
  if (!JSON.stringify([scenario.script, axes]).includes(name)) {
    const script = `${scenario.script.trimEnd()}\n${formatTraceLine({ name, options: {}, id })}\n`;
    edit({ scenario: { ...scenario, script: script.trimStart() } });
  }
  useDraft.setState({ traces: traces + 1 });
  notify({
    tone: "remark",
    title: `Added ${name}.`,
    detail: `${formatNumber(records)} records, read as ${format}.`,
  });
}
