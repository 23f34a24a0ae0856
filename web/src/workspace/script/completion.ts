import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import type { Catalog, CommandInfo } from "../../client/protocol/index.ts";
import { OUTCOMES } from "../../player/outcomes.ts";
import { captureNames, commandOf } from "./syntax.ts";

function offer({ name, usage, help }: CommandInfo): Completion {
  const rest = usage.slice(name.length).trim();
  return { label: name, detail: rest, info: help, apply: rest ? `${name} ` : name };
}

/** What may follow a command's name, judged from its usage. */
function argumentsOf(
  command: CommandInfo,
  typed: string[],
  catalog: Catalog,
  script: string,
): Completion[] {
  const { name, usage, group } = command;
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
  if (group === "Workloads") {
    return catalog.settings
      .filter(({ key }) => key.startsWith("workload."))
      .map(({ key, help }) => ({ label: `${key.split(".").at(-1)}=`, info: help }));
  }
  const slots = usage.slice(name.length).trim().split(" ");
  const last = typed.at(-1);
  const inTarget = catalog.targets.some((target) => target.name === last && target.usage !== last);
  const targetsGiven = typed.filter((word) => catalog.targets.some((t) => t.name === word)).length;
  if (slots[typed.length] === "NAME" && name !== "capture") {
    return captureNames(script).map((label) => ({ label }));
  }
  const targetsWanted = slots.filter((slot) => slot === "TARGET").length;
  const ready = typed.length >= slots.indexOf("TARGET") && !inTarget;
  return ready && targetsGiven < targetsWanted ? catalog.targets.map(offer) : [];
}

export function completeFrom(catalog: Catalog): CompletionSource {
  return ({ state, pos, explicit }) => {
    const line = state.doc.lineAt(pos);
    const before = line.text.slice(0, pos - line.from).trimStart();
    if (/["#]/.test(before) || (before === "" && !explicit)) return null;

    const longer = catalog.commands.filter(({ name }) => name.startsWith(before.toLowerCase()));
    const word = /\S*$/.exec(before)?.[0] ?? "";
    const settled = before.slice(0, before.length - word.length);
    const command = commandOf(settled, catalog.commands);
    const typed = settled.split(/\s+/).filter(Boolean).slice(command?.name.split(" ").length);
    const options = command ? argumentsOf(command, typed, catalog, state.doc.toString()) : [];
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
