// Where an assignment comes from: the bundle, a lecturer's link, or a link that was handed in.
import { byName } from "../../bundled/names.ts";
import { HAND_IN, type HandIn, HOMEWORK, SHARED } from "../../client/homework/handin.ts";
import { brief } from "../../client/homework/rules.ts";
import { parseLink } from "../../client/link.ts";
import { inputError } from "../../client/problem.ts";
import type { Assignment } from "../../client/protocol/index.ts";
import { notify } from "../../ui/notices.ts";
import type { Connection } from "../../worker/connection.ts";

export const WRITE = `${HOMEWORK}/write`;

export const isWriting = (address: string): boolean => address.split("?")[0] === `#/${WRITE}`;

const FILES = import.meta.glob<string>("../../../../scenarios/assignments/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each file's text, by its name. */
export const BUNDLED = byName(FILES);

export interface Source {
  readonly assignment: Assignment;
  /** Unless it is bundled. */
  readonly file?: string;
  readonly handIn?: HandIn;
}

function bundled(name: string): string {
  const text = BUNDLED.get(name);
  if (text !== undefined) return text;
  const fix = "The link may have been cut short. Copy the whole of it again.";
  throw inputError(`There is no assignment called \`${name.slice(0, 40)}\`.`, fix, { in: "link" });
}

export function openSource(connection: Connection, address: string): Promise<Source> {
  return connection.call(async (core) => {
    const { page, packed } = parseLink(address);
    const handIn = page === HAND_IN ? await core.homework.readHandIn(address) : undefined;
    const file = page === SHARED && packed ? await core.unpack(packed) : handIn?.file;
    const text = file ?? bundled(handIn?.name ?? page.slice(HOMEWORK.length + 1));
    const version = handIn && (await core.catalog()).version;
    if (handIn && handIn.release !== version) {
      notify({
        tone: "warning",
        title: `This work was handed in with Offchip ${brief(handIn.release)}.`,
        detail: `Version ${version} judges it here, and its results may differ from what the student saw.`,
      });
    }
    return { assignment: await core.homework.readAssignment(text), file, handIn };
  });
}
