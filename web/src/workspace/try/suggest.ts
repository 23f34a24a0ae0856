// What a command's form holds before the user has typed anything.
import type { ArgumentKind, CommandInfo, ParsedLine } from "../../client/protocol/index.ts";
import { firstArguments } from "../../session/lines.ts";
import type { Fill } from "./form.ts";

/** The VMs that are left at a script's end. */
function vmsAlive(lines: ParsedLine[]): string[] {
  const alive = new Set<string>();
  for (const {
    command,
    arguments: [name = ""],
  } of lines) {
    if (command === "vm create") alive.add(name);
    if (command === "vm destroy") alive.delete(name);
  }
  return [...alive];
}

/** The example's name or, if that is taken, the first one like it that is free. */
function freshName(example: string, taken: string[]): string {
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name);
  let name = example;
  for (let number = 2; isTaken(name); number++) name = example.replace(/\d*$/, String(number));
  return name;
}

/** A new thing gets a new name. Other blanks take what the script already uses, or the example. */
export function suggestFrom(lines: ParsedLine[], { name, group, clauses }: CommandInfo): Fill {
  const [vms, captures] = [vmsAlive(lines), firstArguments(lines, "capture")];
  const taken = { "vm create": firstArguments(lines, "vm create"), capture: captures }[name];
  const named = group === "Attacks" ? captures : group === "Virtual machines" ? vms : [];
  const isAboutVm = clauses.some((clause) => clause.arguments.some(({ kind }) => kind === "vm"));
  const access = lines.findLast(({ command }) => command === "read" || command === "write");
  const used: Partial<Record<ArgumentKind, string[]>> = {
    // A page's address is a VM's own, and aligned.
    address: isAboutVm || !access ? [] : access.arguments.slice(0, 1),
    name: [...named],
    vm: vms.toReversed(),
  };
  return ({ kind, optional }, example) => {
    if (optional) return example;
    if (taken && kind === "name") return freshName(example, taken);
    return used[kind]?.pop() ?? example;
  };
}
