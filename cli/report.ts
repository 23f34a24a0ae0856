// A run's report as text for a person.
import type { MetricInfo, Report, Scenario, Unit } from "../web/src/client/protocol/index.ts";
import { table } from "./output.ts";

const COMMAND_WIDTH = 60;

const UNIT_SUFFIXES: Record<Unit, string> = {
  count: "",
  ratio: "",
  share: "%",
  ns: "ns",
  bytes: "B",
  "per-second": "/s",
  "bytes-per-second": "B/s",
  joules: "J",
  "cubic-cm": "cm³",
};

export function formatReport(scenario: Scenario, report: Report, declared: MetricInfo[]): string {
  const machine = `Preset ${scenario.preset}, ${report.fidelity} fidelity`;
  const settings = Object.entries(scenario.set).map(([key, value]) => `${key} = ${value}`);
  const heading = [scenario.title, machine, settings.join(", ")].filter(Boolean).join("\n");
  const sections = [
    ["Script", scriptTable(report)],
    ["Metrics", metricTable(report, declared)],
    ["Bottleneck", table(report.bottleneck ? [[report.bottleneck.text]] : [])],
    ["Notes", table(report.notes.map((note) => [note]))],
  ].flatMap(([title, body]) => (body ? `${title}\n${body}` : []));
  return [heading, ...sections, verdict(report)].filter(Boolean).join("\n\n");
}

function scriptTable({ results, expectations, interrupted }: Report): string {
  const checks = expectations.map(({ line, command, passed, skipped, found }) => {
    if (skipped) return { line, command, outcome: "SKIPPED: the power cut came first" };
    return { line, command, outcome: passed ? "passed" : `FAILED: found ${found}` };
  });
  const lost = interrupted.map((command) => ({ ...command, outcome: "power cut" }));
  const rows = [...results, ...lost, ...checks]
    .sort((first, second) => first.line - second.line)
    .map(({ line, command, outcome }) => [String(line), shorten(command), outcome]);
  return table(rows, [0]);
}

function shorten(command: string): string {
  return command.length > COMMAND_WIDTH ? `${command.slice(0, COMMAND_WIDTH - 1)}…` : command;
}

/** Shows keys, not labels: they are what `expect` lines and `--json` use. */
function metricTable({ metrics }: Report, declared: MetricInfo[]): string {
  const units = new Map(declared.map(({ key, unit }) => [key, unit]));
  const keys = new Set([...units.keys(), ...Object.keys(metrics)]);
  const rows = [...keys].flatMap((key) => {
    const value = metrics[key];
    const unit = units.get(key) ?? "count";
    if (value === undefined) return [];
    return [[key, formatNumber(unit === "share" ? value * 100 : value), UNIT_SUFFIXES[unit]]];
  });
  return table(rows, [1]);
}

/** Whole from a thousand up, and four significant digits below. */
export function formatNumber(value: number): string {
  const digits = value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return value.toLocaleString("en-US", digits);
}

function verdict({ expectations }: Report): string {
  const passed = expectations.filter((expectation) => expectation.passed).length;
  const skipped = expectations.filter((expectation) => expectation.skipped).length;
  if (expectations.length === 0) return "";
  return `Expectations met: ${passed} of ${expectations.length}${skipped > 0 ? `; skipped: ${skipped}` : ""}`;
}
