import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Catalog, CommandInfo, ParsedLine } from "../../client/protocol/index.ts";
import { OUTCOMES } from "../../player/outcomes.ts";
import { firstArguments } from "../../session/lines.ts";
import { commandOf } from "./syntax.ts";

function offer({ name, usage, help }: CommandInfo): Completion {
  const rest = usage.slice(name.length).trim();
  return { label: name, detail: rest, info: help, apply: rest ? `${name} ` : name };
}

/** What may follow a command's name. */
function argumentsOf(
  command: CommandInfo,
  typed: string[],
  catalog: Catalog,
  lines: ParsedLine[],
): Completion[] {
  const { name, clauses, group } = command;
  if (name.startsWith("expect")) {
    if (typed.length > 0) return [];
    return [
      ...Object.entries(OUTCOMES).map(([label, { headline }]) => ({
        label,
        info: headline,
        boost: 1,
      })),
      { label: "value", detail: '"text"', boost: 1 },
      ...catalog.metrics.map(({ key, help }) => ({ label: key, info: help })),
    ];
  }
  const all = clauses.flatMap((clause) => clause.arguments);
  if (group === "Workloads") {
    return all
      .filter(({ before }) => before.endsWith("="))
      .map(({ before, setting }) => ({
        label: before,
        info: catalog.settings.find(({ key }) => key === setting)?.help,
      }));
  }
  const slots = all.map(({ kind }) => kind);
  const last = typed.at(-1);
  const inTarget = catalog.targets.some(
    (target) => target.name === last && target.clauses.length > 0,
  );
  const targetsGiven = typed.filter((word) => catalog.targets.some((t) => t.name === word)).length;
  if (slots[typed.length] === "name" && name !== "capture") {
    return firstArguments(lines, "capture").map((label) => ({ label }));
  }
  const targetsWanted = slots.filter((slot) => slot === "target").length;
  const ready = typed.length >= slots.indexOf("target") && !inTarget;
  return ready && targetsGiven < targetsWanted ? catalog.targets.map(offer) : [];
}

export function completeFrom(catalog: Catalog, linesOf: () => ParsedLine[]): CompletionSource {
  return ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const before = line.text.slice(0, pos - line.from).trimStart();
    if (/["#]/.test(before) || (before === "" && !explicit)) return null;

    const longer = catalog.commands.filter(({ name }) => name.startsWith(before.toLowerCase()));
    const word = /\S*$/.exec(before)?.[0] ?? "";
    const settled = before.slice(0, before.length - word.length);
    const command = commandOf(settled, catalog.commands);
    const typed = settled.split(/\s+/).filter(Boolean).slice(command?.name.split(" ").length);
    const options = command ? argumentsOf(command, typed, catalog, linesOf()) : [];
    // Enter after a word that is complete must start a new line, not pick from a list.
    const complete =
      options.some(({ label }) => label === word) ||
      longer.some(({ usage }) => usage === before) ||
      (word === "" && command?.group === "Workloads");
    if (complete && !explicit) return null;
    if (options.length > 0) return { from: pos - word.length, options };
    return { from: pos - before.length, options: longer.map(offer) };
  };
}
