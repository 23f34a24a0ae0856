// The link that a student hands in, and finding it again in whatever a course site made of it.
import type { Core } from "../core.ts";
import { formatLink, parseLink } from "../link.ts";
import { type InputError, inputError } from "../problem.ts";
import { type Attempt, isRecord, readAttempt } from "./attempt.ts";
import { LONGEST_ID } from "./variant.ts";

export const HOMEWORK = "homework";
export const HAND_IN = `${HOMEWORK}/hand-in`;
export const SHARED = `${HOMEWORK}/shared`;

const LONGEST_PACKED = 100_000;
/** Room for the longest link, escaped or shown twice. */
export const LONGEST_CELL = 3 * LONGEST_PACKED;
/** A redirector escapes a link once, and a link may pass through several. */
const MOST_WRAPPINGS = 4;

export interface HandIn {
  /** The assignment's name. */
  readonly name: string;
  readonly id: string;
  /** Of the variant that the student saw. */
  readonly digest: string;
  /** The version of Offchip that made it. */
  readonly release: string;
  /** By task. */
  readonly attempts: ReadonlyMap<string, Attempt>;
  /** By task, when its attempt was last changed, in milliseconds since 1970. Grading ignores it. */
  readonly changed?: Readonly<Record<string, unknown>>;
  /** The assignment's file, unless it is bundled. It lets the link open; grading ignores it. */
  readonly file?: string;
}

/** The one release whose links do not name it. */
const UNNAMED_RELEASE = "0.1.0";

export function handInLink(core: Core, handIn: Omit<HandIn, "release">, base = ""): string {
  const release = core.catalog().version;
  const attempts = Object.fromEntries(handIn.attempts);
  const packed = core.pack(JSON.stringify({ format: 1, release, ...handIn, attempts }));
  if (packed.length > LONGEST_PACKED) throw tooLong();
  return formatLink({ page: HAND_IN, packed }, base);
}

function tooLong(): InputError {
  const cause = `The link is over its limit of ${LONGEST_PACKED.toLocaleString("en-US")} characters.`;
  return inputError(cause, "Shorten the work in it.", { in: "link" });
}

function notAHandIn(cause = "The link holds no homework."): InputError {
  return inputError(cause, "Use the link that the Hand in button gives.", { in: "link" });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw notAHandIn();
  }
}

export function readHandIn(core: Core, link: string): HandIn {
  const { page, packed } = parseLink(link);
  if (page !== HAND_IN || packed === undefined) throw notAHandIn();
  if (packed.length > LONGEST_PACKED) throw tooLong();
  const sent = parseJson(core.unpack(packed));
  if (!isRecord(sent) || sent.format !== 1 || !isRecord(sent.attempts)) throw notAHandIn();
  const { name, id, digest, file, release = UNNAMED_RELEASE } = sent;
  if (typeof release !== "string") throw notAHandIn();
  if (typeof name !== "string" || typeof digest !== "string") throw notAHandIn();
  if (typeof id !== "string" || id.length > LONGEST_ID) throw notAHandIn();
  const attempts = Object.entries(sent.attempts).map(([task, value]): [string, Attempt] => {
    const attempt = readAttempt(value);
    if (!attempt) throw notAHandIn("The work in the link is damaged.");
    return [task, attempt];
  });
  return {
    name,
    id,
    digest,
    release,
    attempts: new Map(attempts),
    changed: isRecord(sent.changed) ? sent.changed : undefined,
    file: typeof file === "string" ? file : undefined,
  };
}

const character = (code: string, radix: number): string =>
  String.fromCharCode(parseInt(code, radix));

/** Undoes HTML and redirectors' escapes. A link's own characters need neither. */
function unwrap(cell: string): string {
  let text = cell.replace(/<wbr ?\/?>|<br ?\/?>|&shy;|\p{Cf}/giu, "");
  // Proofpoint writes escapes with hyphens, and slashes as underscores.
  text = text.replace(/\/v2\/url\?u=[\w.-]+/g, (url) =>
    url.replaceAll("-", "%").replaceAll("_", "/"),
  );
  for (let round = 0; round < MOST_WRAPPINGS; round++) {
    text = text
      .replace(/&amp;/gi, "&")
      .replace(/&#(\d{1,3});/g, (_, code: string) => character(code, 10))
      .replace(/&#x([\da-f]{2});|%([\da-f]{2})/gi, (_, a?: string, b?: string) =>
        character(a ?? b ?? "", 16),
      );
  }
  return text;
}

/** The fragment of the hand-in link in a cell: the last whole one, or else what there is of one. */
export function findHandIn(cell: string): string | null {
  if (cell.length > LONGEST_CELL || !cell.includes("hand")) return null;
  const pieces = unwrap(cell).split(`/${HAND_IN}`).slice(1);
  const links = pieces.map((piece) => {
    // Mail programs wrap long lines. The link states its length, so spaces can be passed over.
    const [query = "", length, packed = ""] =
      /^\?(?:n=(\d+)(?:&s=([\w-]*))?)?/.exec(piece.replace(/\s+/g, "")) ?? [];
    return { fragment: `#/${HAND_IN}${query}`, isWhole: packed.length >= Number(length) };
  });
  return (links.findLast(({ isWhole }) => isWhole) ?? links[0])?.fragment ?? null;
}
