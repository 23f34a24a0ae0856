// The traces that scripts name, and what this browser has for them.
import { groupLines, traceLinesOf, type Wanted } from "../client/bring.ts";
import type { TraceLine } from "../client/protocol/index.ts";
import { notify } from "../ui/notices.ts";
import type { Connection } from "../worker/connection.ts";
import { TraceJob } from "./job.ts";
import { findKept, findTrace, isBundled } from "./library.ts";

async function linesOf(connection: Connection, scripts: Iterable<string>): Promise<TraceLine[]> {
  const text = traceLinesOf(scripts);
  return text === "" ? [] : connection.call((core) => core.shelf.lines(text));
}

export async function wantedBy(
  connection: Connection,
  scripts: Iterable<string>,
): Promise<Wanted[]> {
  const groups = groupLines(await linesOf(connection, scripts));
  return Promise.all(
    groups.map(async (lines) => {
      const { reference } = lines[0];
      const { name } = reference;
      if (isBundled(reference)) return { name, lines, id: null, missing: false };
      const kept = await findKept(reference);
      return { name, lines, id: reference.id ?? kept?.id ?? null, missing: !kept };
    }),
  );
}

/** Whether a script replays a block trace that this browser has. */
export async function runsBlockTrace(connection: Connection, script: string): Promise<boolean> {
  for (const { reference } of await linesOf(connection, [script])) {
    let entry = isBundled(reference) ? undefined : (await findKept(reference))?.entry;
    const file = entry ? null : await findTrace(reference).catch(() => null);
    if (file) {
      const job = new TraceJob(connection);
      entry = (await job.read(file, reference.options, () => undefined))?.summary?.entry;
      job.close();
    }
    if (entry === "drive") return true;
  }
  return false;
}

/** Tells the sender of a link which files must go with it. */
export async function tellFilesToSend(
  connection: Connection,
  scripts: Iterable<string>,
): Promise<void> {
  const own = (await linesOf(connection, scripts)).filter(({ reference }) => !isBundled(reference));
  const names = [...new Set(own.map(({ reference }) => reference.name))];
  if (names.length === 0) return;
  const [files, them] = names.length > 1 ? ["files", "them"] : ["file", "it"];
  notify({
    tone: "warning",
    title: `Send the trace ${files} too.`,
    detail: `The link does not hold ${names.join(", ")}. Whoever opens the link is asked for ${them}.`,
  });
}
