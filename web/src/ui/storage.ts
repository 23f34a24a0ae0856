// A browser may forbid storage or run out of it, and the page must work all the same.

type Area = "localStorage" | "sessionStorage";

const PREFIX = "offchip.";

export function readStored(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** Says whether the value was kept. */
export function writeStored(area: Area, key: string, value: unknown): boolean {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
