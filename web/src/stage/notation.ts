// The short forms on the stage, and what they mean.
import type { DataKind } from "../client/protocol/index.ts";
import type { Diagram } from "./layout/diagram.ts";
import type { Plate } from "./plates/plate.ts";

export interface Meaning {
  readonly form: string;
  readonly means: string;
}

const FORMS: [RegExp, (found: string[]) => string][] = [
  [/\b(\d+):(\d+)\b/, ([, major, minor]) => `a counter: major ${major}, minor ${minor}`],
  [/⊕/, () => "XOR: 1 where the bits differ"],
  [/\b[TN](\d+)\.(\d+)\b/, ([, level, index]) => `tree node ${index} of level ${level}`],
  [/\bCM(\d+)\b/, ([, index]) => `block ${index} of sectors' counters and MACs`],
  [/\bC(\d+)\b/, ([, index]) => `block ${index} of counters`],
  [/\bM(\d+)\b/, ([, index]) => `block ${index} of MACs`],
  [/\bP(\d+)\b/, ([, index]) => `block ${index} of parity`],
  [/\bSH(\d+)\b/, ([, index]) => `line ${index} of the shadow table`],
  [/\bRT(\d+)\b/, () => "the root, kept in memory"],
  [/\beDC\b/, () => "vault lines still to recover"],
  [/\bDC\b/, () => "lines ever drained"],
  [/\bVA(\d+)\b/, () => "eight addresses in the vault"],
  [/\bVM(\d+)\b/, () => "eight MACs in the vault"],
  [/\bV(\d+)\b/, ([, index]) => `line ${index} of the vault`],
  [/\bS(\d+)\b/, ([, index]) => `sector ${index}`],
  [/#(\d+)\b/, ([, id]) => `NVMe command ${id}`],
  [/\b([RW])(\d+)\b/, ([, verb, index]) => `${verb === "R" ? "read" : "write"} sector ${index}`],
  [/\bK(\d+)\b/, ([, id]) => `KeyID ${id}, which picks a key`],
  [/\bB(\d+)\b/, ([, index]) => `flash block ${index}, erased as a whole`],
  [/\b(XTS|XEX)\b/, () => "AES, varied by a tweak"],
  [/^tweak$/, () => "the address, as the cipher takes it"],
  [/^\d{1,3}( \d{1,3})+$/, () => "a count for each child"],
  [/\bjnl\b/, () => "the journal"],
  [/\b0x[0-9a-f]+\b/, () => "an address, in hex"],
];

/** The forms in some texts: those of the first text first. */
function meaningsIn(texts: readonly string[]): Meaning[] {
  const found = new Map<RegExp, Meaning>();
  for (const text of texts) {
    // What is quoted is the user's.
    const ours = text.replace(/“[^”]*”/g, "");
    for (const [pattern, explain] of FORMS) {
      const match = found.has(pattern) ? null : pattern.exec(ours);
      if (match) found.set(pattern, { form: match[0], means: explain([...match]) });
    }
  }
  return [...found.values()];
}

export const COLOURS: Partial<Record<DataKind, string>> = {
  plaintext: "plaintext",
  ciphertext: "ciphertext",
  counter: "counter",
  mac: "MAC",
  tree: "tree",
  attack: "attacker's",
};

export const STATES = { dirty: "dirty: not yet in memory", outdated: "the chip has a newer one" };

/** What a picture and its caption need explained. */
export interface Key {
  readonly meanings: readonly Meaning[];
  readonly kinds: ReadonlySet<DataKind>;
  readonly states: readonly (keyof typeof STATES)[];
}

export function keyTo(picture: Plate | Diagram, caption: string): Key {
  const labels = picture.labels.map(({ text }) => text);
  if ("chips" in picture) {
    const { chips, rows, lines } = picture;
    const isChanged = [...chips, ...rows.flatMap(({ bytes }) => bytes)].some(
      ({ changed }) => changed,
    );
    const kinds = new Set([...chips, ...rows, ...lines].map(({ kind }) => kind));
    const texts = chips.flatMap(({ title, text, kind }) => [
      title,
      kind === "plaintext" ? "" : text,
    ]);
    return {
      meanings: meaningsIn([caption, ...texts, ...labels]),
      kinds: isChanged ? kinds.add("attack") : kinds,
      states: [],
    };
  }
  const cells = picture.cells.filter(({ tone }) => tone !== "empty");
  const used = cells.toSorted((a, b) => Number(a.tone === "idle") - Number(b.tone === "idle"));
  const texts = used.flatMap(({ label = "", value = "", kind }) => [
    label,
    kind === "plaintext" ? "" : value,
  ]);
  return {
    meanings: meaningsIn([caption, ...texts, ...labels]),
    kinds: new Set(cells.map(({ kind, tampered }) => (tampered ? "attack" : kind))),
    states: (["dirty", "outdated"] as const).filter((state) => cells.some((cell) => cell[state])),
  };
}
