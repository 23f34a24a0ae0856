// Comparing an outcome with its record. A place in one is its keys, joined by slashes.

interface Correction {
  why: string;
  /** The right value at each place. */
  now?: Record<string, unknown>;
  /** The fields that should never have been there. */
  gone?: string[];
}

export const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null;

/** Every way in which `found` takes back what `frozen` holds. It may have more fields. */
export function breaches(frozen: unknown, found: unknown, place: string[] = []): string[] {
  if (isObject(frozen) && isObject(found) && frozen.length === found.length) {
    return Object.keys(frozen).flatMap((key) => breaches(frozen[key], found[key], [...place, key]));
  }
  if (found === frozen) return [];
  const [was, is] = [frozen, found].map((value) => JSON.stringify(value) ?? "gone");
  return [`${place.join("/")} was ${was}, and is ${is}`];
}

export function corrected(frozen: object, corrections: Correction[]) {
  const outcome = structuredClone(frozen);
  for (const { why, now = {}, gone = [] } of corrections) {
    if (!why) throw new Error("A correction must say why the old result was wrong.");
    for (const place of [...Object.keys(now), ...gone]) {
      const keys = place.split("/");
      const last = keys.pop()!;
      const holder = keys.reduce((inner, key) => inner[key], outcome);
      if (place in now) holder[last] = now[place];
      else Reflect.deleteProperty(holder, last);
    }
  }
  return outcome;
}

/** JSON with a line for each field of the top two levels. */
export function formatOutcome(outcome: unknown) {
  const format = (value: unknown, indent: string): string => {
    const flat = JSON.stringify(value);
    if (!isObject(value) || flat.length < 100 || indent.length > 2) return flat;
    const fields = Object.entries(value).map(([key, inner]) => {
      const name = Array.isArray(value) ? "" : `${JSON.stringify(key)}: `;
      return `${indent}  ${name}${format(inner, `${indent}  `)}`;
    });
    return `${flat[0]}\n${fields.join(",\n")}\n${indent}${flat.at(-1)}`;
  };
  return `${format(JSON.parse(JSON.stringify(outcome)), "")}\n`;
}
