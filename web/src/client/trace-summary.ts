// A trace's summary in words, for the page and the command line alike.
import type { TraceChoices, TraceEntry, TraceSummary } from "./protocol/index.ts";

/** The page rounds; the command line is exact. */
export interface Figures {
  formatNumber(value: number): string;
  formatBytes(bytes: number): string;
  formatTime(ns: number): string;
}

export const ENTRY_NAMES: Record<TraceEntry, string> = {
  core: "the core, through the caches",
  controller: "the memory controller, below the caches",
  drive: "the drive",
};

export function describeTime(
  summary: TraceSummary,
  { units }: TraceChoices,
  { formatNumber, formatTime }: Figures,
): string {
  const { clock, duration, timeUnit, timeUnitGuess } = summary;
  if (clock === "untimed") return "No time stamps: each record follows the one before.";
  if (clock === "instructions") {
    return `Gaps between records, of ${formatNumber(duration)} instructions in all.`;
  }
  const span = clock === "cycles" ? `${formatNumber(duration)} cycles` : formatTime(duration);
  const unit = units.find(({ name }) => name === timeUnit)?.title ?? "";
  const guess = timeUnitGuess ? ` That unit is assumed because ${timeUnitGuess}.` : "";
  return `Spans ${span}, stamped in ${unit}.${guess}`;
}

/** Label, figure and, for a block trace, the bytes behind it. */
export function traceFigures(
  summary: TraceSummary,
  { formatNumber, formatBytes }: Figures,
): [string, string, string][] {
  const { records, reads, writes, volumes, footprintBytes, footprintExact } = summary;
  const moved = (bytes: number): string =>
    summary.entry === "drive" && bytes > 0 ? formatBytes(bytes) : "";
  return [
    ["Records", formatNumber(records), ""],
    ["Reads", formatNumber(reads), moved(summary.bytesRead)],
    ["Writes", formatNumber(writes), moved(summary.bytesWritten)],
    [
      "Footprint",
      `${footprintExact ? "" : "over "}${formatBytes(footprintBytes)}`,
      volumes > 1 ? `on ${formatNumber(volumes)} volumes` : "",
    ],
  ];
}
