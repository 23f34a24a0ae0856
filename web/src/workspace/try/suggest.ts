// What a command's form holds before the user has typed anything.
import type { CommandInfo } from "../../client/protocol/index.ts";
import { captureNames } from "../script/syntax.ts";
import type { Fill } from "./usage.ts";

/** The VMs that a script has made, and those of them that are left at its end. */
function vmsOf(script: string): { made: string[]; alive: string[] } {
  const [made, alive] = [new Set<string>(), new Set<string>()];
  const lines = script.matchAll(/^[ \t]*vm[ \t]+(?:(create)|destroy)[ \t]+([^\s#]+)/gim);
  for (const [, creates, name = ""] of lines) {
    made.add(name);
    if (creates) alive.add(name);
    else alive.delete(name);
  }
  return { made: [...made], alive: [...alive] };
}

/** The example's name or, if that is taken, the first one like it that is free. */
function freshName(example: string, taken: string[]): string {
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name);
  let name = example;
  for (let number = 2; isTaken(name); number++) name = example.replace(/\d*$/, String(number));
  return name;
}

/** A new thing gets a new name. Other blanks take what the script already uses, or the example. */
export function suggestFrom(script: string, { name, group, usage }: CommandInfo): Fill {
  const [vms, captures] = [vmsOf(script), captureNames(script)];
  const taken = { "vm create": vms.made, capture: captures }[name];
  const named = group === "Attacks" ? captures : group === "Virtual machines" ? vms.alive : [];
  const addresses = [...script.matchAll(/^[ \t]*(?:read|write)[ \t]+(\d\w*)/gim)];
  const used: Record<string, string[]> = {
    // A page's address is a VM's own, and aligned.
    ADDR: /\bVM\b/.test(usage) ? [] : addresses.slice(-1).map(([, address = ""]) => address),
    NAME: [...named],
    VM: vms.alive.toReversed(),
  };
  return ({ placeholder, optional }, example) => {
    if (optional) return example;
    if (taken && placeholder === "NAME") return freshName(example, taken);
    return used[placeholder]?.pop() ?? example;
  };
}
