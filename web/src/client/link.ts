// The one place that knows a link's fragment:
//
//   #/PAGE?n=LENGTH&at=LINE.OFFSET&sel=PART:INDEX&d=DIGEST&…&s=PACKED
//
// Chat programs cut long links. So the packed scenario comes last and its length comes first: a cut
// anywhere in the query is then reported, and never opens a wrong step or half a script.
import type { Core } from "./core.ts";
import type { Anchor, Position } from "./position.ts";
import { type InputError, inputError } from "./problem.ts";
import type { Place, ScenarioFile } from "./protocol/index.ts";
import type { ScenarioInit } from "./scenario-init.ts";

export interface Link {
  /** Such as "workbench" or "lessons/rollback". Empty for the site's own address. */
  readonly page: string;
  /** A document compressed by `Core.pack`; on the workbench, a scenario file. */
  readonly packed?: string;
  /** Where it opens. */
  readonly at?: Anchor;
  /** A step counted from the run's start, which another release may count otherwise. It overrides `at`. */
  readonly step?: number;
  readonly selection?: Place | null;
  /** The digest of the finished run's report. */
  readonly digest?: string;
  /** Whatever else the page wants, such as `embed`. */
  readonly params?: Readonly<Record<string, string>>;
}

export const HOME = "";
export const WORKBENCH = "workbench";
export const COMPARE = "compare";
export const STUDIES = "studies";
export const LAB = "lab";
export const LESSONS = "lessons";
export const MANUAL = "manual";

/** The link to a bundled lesson, named as its file is: "tree-stops-rollback". */
export const lessonLink = (name: string): string => formatLink({ page: `${LESSONS}/${name}` });

/** The link to a topic of the manual: a page of `docs/`, and perhaps a section, as in "timing#dram". */
export const manualLink = (topic = ""): string =>
  formatLink({ page: topic ? `${MANUAL}/${topic.replace("#", "/")}` : MANUAL });

/** Where a link opens. */
export const positionIn = ({ step, at }: Pick<Link, "step" | "at">): Position =>
  step === undefined && at ? at : { step: step ?? 0 };

const OWN_PARAMS = ["n", "at", "step", "sel", "d", "s"];

/** The fragment, with its `#`, after `base` (the site's address) if there is one. */
export function formatLink(link: Link, base = ""): string {
  const { page, packed, at, step, selection, digest, params = {} } = link;
  const pairs: [string, string | number | undefined][] = [
    ["n", packed?.length],
    ["at", at && formatAnchor(at)],
    ["step", step],
    ["sel", selection ? formatPlace(selection) : undefined],
    ["d", digest],
    ...Object.entries(params).filter(([key]) => !OWN_PARAMS.includes(key)),
    ["s", packed],
  ];
  const query = pairs.flatMap(([key, value]) =>
    value === undefined ? [] : `${encode(key)}=${encode(String(value))}`,
  );
  return `${base.replace(/#.*/s, "")}#/${encode(page)}${query.length > 0 ? "?" : ""}${query.join("&")}`;
}

/** Reads a whole address or only its fragment. Throws `InputError` if it is cut or damaged. */
export function parseLink(address: string): Link {
  const [, path = "", query] = /#\/?([^?]*)(?:\?(.*))?$/s.exec(address.trim()) ?? [];
  if (query === "") throw cutShort("it ends at its question mark");
  const params = new URLSearchParams(query);
  const packed = readPacked(params);
  const at = params.get("at");
  const step = params.get("step");
  const selection = params.get("sel");
  return {
    page: decode(path),
    packed,
    at: at === null ? undefined : readAnchor(at),
    step: step === null ? undefined : readNumber("step", step),
    selection: selection ? readPlace(selection) : undefined,
    digest: params.get("d") ?? undefined,
    params: Object.fromEntries([...params].filter(([key]) => !OWN_PARAMS.includes(key))),
  };
}

export function packScenario(core: Core, scenario: ScenarioInit): string {
  return core.pack(core.printScenario(scenario));
}

export function unpackScenario(core: Core, packed: string): ScenarioFile {
  return core.parseScenario(core.unpack(packed));
}

function readPacked(params: URLSearchParams): string | undefined {
  const packed = params.get("s");
  const declared = params.get("n");
  if (declared === null && packed === null) return undefined;
  if (!packed) throw cutShort("it ends before its scenario");
  if (declared === null) return packed;
  const length = readNumber("length", declared);
  if (packed.length < length) {
    throw cutShort(`only ${packed.length} of its scenario's ${length} characters are here`);
  }
  // A link at the end of a sentence often picks up the full stop or bracket after it.
  return packed.slice(0, length);
}

function formatAnchor(at: Anchor): string {
  if (at === "end") return at;
  return at.offset === 0 ? `${at.line}` : `${at.line}.${at.offset}`;
}

function readAnchor(text: string): Anchor {
  if (text === "end") return text;
  // A link at the end of a sentence often picks up the full stop after it.
  const [, line, offset = "0"] = /^(\d+)(?:\.(\d+|end))?\.?$/.exec(text) ?? [];
  if (line === undefined) {
    throw damaged(`The link's place is "${text.slice(0, 40)}", which is not like 7, 7.2 or 7.end.`);
  }
  return {
    line: readNumber("line", line),
    offset: offset === "end" ? offset : readNumber("place", offset),
  };
}

function formatPlace({ part, index }: Place): string {
  return index === null ? part : `${part}:${index}`;
}

function readPlace(text: string): Place {
  const [part = "", index] = text.split(":");
  return { part, index: index === undefined ? null : readNumber("selection", index) };
}

function readNumber(name: string, text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw damaged(`The link's ${name} is "${text.slice(0, 40)}", which is not a whole number.`);
}

function encode(text: string): string {
  return encodeURIComponent(text).replaceAll("%2F", "/").replaceAll("%3A", ":");
}

function decode(text: string): string {
  try {
    const decoded = decodeURIComponent(text);
    // Half of a surrogate pair can be read, but not written into the next link.
    encodeURIComponent(decoded);
    return decoded;
  } catch {
    throw damaged("The link's page name is damaged.");
  }
}

function cutShort(sign: string): InputError {
  return damaged(`The link was cut short: ${sign}.`);
}

function damaged(cause: string): InputError {
  const fix = "Copy the whole link again, or ask its sender for the scenario file.";
  return inputError(cause, fix, { in: "link" });
}
