// Which values of an outcome are promised, and which are measurements that a snapshot follows.
import { readdirSync } from "node:fs";
import { FROZEN, readFrozen } from "./folder.ts";
import { isObject } from "./outcome.ts";

const METRICS = new Set(
  readdirSync(`${FROZEN}vocabulary`)
    .filter((name) => name.endsWith(".outcome.json"))
    .flatMap((name) => Object.keys(JSON.parse(readFrozen(`vocabulary/${name}`)).metrics)),
);

/** Whether these are zero is a security outcome. How large they are is a count. */
const BREAKS = /^alarms$|\.(stale|corrupt|detected)$/;

const MEASURED = [
  /^(results|expectations)\/\d+\/step$/,
  /^(digestNow|runs|json\/lastPoint\/baseline)$/,
  // A study's formulas, and its columns that compare with a baseline.
  /^csv\/(\(.*|.*_(baseline|ratio|overhead))$/,
  /^papers\/\d+\/claims\/\d+\/(grade|standing|status|ours|paper|values|cause)$/,
];

const metricAt = ([parent, key]: string[]) =>
  (parent === "metrics" || parent === "csv") && METRICS.has(key) ? key : undefined;

function isMeasured(place: string[], holder: object) {
  const key = place.at(-1);
  if (metricAt(place.slice(-2))) return true;
  // A link's own digest is part of the link, but a report's is a hash of its times.
  if (key === "digest") return "metrics" in holder;
  if (key === "passed") {
    const subject = /^expect\s+(\S+)/i.exec(holder.command)?.[1] ?? "";
    return METRICS.has(subject) && !BREAKS.test(subject);
  }
  return MEASURED.some((pattern) => pattern.test(place.join("/")));
}

const anyOrNone = (count: unknown) =>
  Array.isArray(count) ? count.map(anyOrNone) : Number(count) > 0 ? "above zero" : "zero";

/** The outcome with a placeholder for each measurement, so that only its presence is compared. */
export function promised(outcome: unknown, place: string[] = []): unknown {
  if (!isObject(outcome)) return outcome;
  const fields = Object.entries(outcome).map(([key, value]) => {
    const inner = [...place, key];
    if (!isMeasured(inner, outcome)) return [key, promised(value, inner)];
    return [key, BREAKS.test(metricAt(inner.slice(-2)) ?? "") ? anyOrNone(value) : "…"];
  });
  return Array.isArray(outcome) ? fields.map(([, value]) => value) : Object.fromEntries(fields);
}

/** One line for each measurement that `frozen` has a place for, so a new metric changes nothing. */
export function measurements(frozen: unknown, found: unknown, place: string[] = []): string[] {
  if (!isObject(frozen) || !isObject(found)) return [];
  return Object.keys(frozen).flatMap((key) => {
    const inner = [...place, key];
    if (!isMeasured(inner, frozen)) return measurements(frozen[key], found[key], inner);
    return `${inner.join("/")} = ${JSON.stringify(found[key], rounded)}\n`;
  });
}

/** Sums of energies may be taken in another order. */
const rounded = (_: string, value: unknown) =>
  typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(10)) : value;
