import type { TraceSummary } from "../../web/src/client/protocol/index.ts";
import {
  describeTime,
  ENTRY_NAMES,
  type Figures,
  traceFigures,
} from "../../web/src/client/trace-summary.ts";
import { defineCommand, EXIT } from "../command.ts";
import { fileName } from "../files.ts";
import { print, printError, printJson, table } from "../output.ts";
import { openCore } from "../package.ts";
import { formatNumber } from "../report.ts";
import { readWhole, TRACE_OPTIONS } from "../trace-file.ts";
import { tracePath } from "../trace-sources.ts";

const EXACT: Figures = {
  formatNumber,
  formatBytes: (bytes) => `${formatNumber(bytes)} B`,
  formatTime: (ns) => `${(ns / 1e9).toLocaleString("en-US", { maximumFractionDigits: 9 })} s`,
};

export const trace = defineCommand({
  name: "trace",
  summary: "Read a trace and say what it holds",
  operands: {
    FILE: "A trace, plain or compressed; a bundled trace's name; or - for standard input",
  },
  options: { ...TRACE_OPTIONS, json: { help: "Print the summary as JSON" } },
  async run({ FILE }, { json, ...options }) {
    const { traces } = await openCore();
    const summary = await readWhole(traces.read(options, 0), tracePath(FILE));
    const remarks = [...summary.notes, ...summary.skipped];
    if (json) {
      printJson(asJson(summary));
      for (const remark of remarks) printError(`${fileName(FILE)}: ${remark}`);
      return EXIT.ok;
    }
    const rows = [
      ["Format", `${summary.formatTitle} (${summary.format})`],
      ...traceFigures(summary, EXACT).map(([label, figure, detail]) => [
        label,
        [figure, detail].filter(Boolean).join(", "),
      ]),
      ["Time", describeTime(summary, traces.choices(), EXACT)],
      ["Enters at", ENTRY_NAMES[summary.entry]],
      ["Id", summary.id],
      ...remarks.map((remark, index) => [index === 0 ? "Notes" : "", remark]),
    ];
    print(table(rows));
    return EXIT.ok;
  },
});

function asJson(summary: TraceSummary): Record<string, string | number | null> {
  const { format, records, reads, writes, entry, clock, duration, id } = summary;
  const { bytesRead, bytesWritten, volumes } = summary;
  return {
    format,
    records,
    reads,
    writes,
    ...(entry === "drive" && { bytes_read: bytesRead, bytes_written: bytesWritten, volumes }),
    enters: entry,
    time_unit: summary.timeUnit,
    ...(clock !== "untimed" && {
      [`duration_${clock === "nanoseconds" ? "ns" : clock}`]: duration,
    }),
    footprint_bytes: summary.footprintBytes,
    id,
  };
}
