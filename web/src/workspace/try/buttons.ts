import type { CommandInfo } from "../../client/protocol/index.ts";

export interface TryButton {
  label: string;
  attack?: boolean;
  /** Picks the catalog's commands that its form offers. With none, the button is not shown. */
  offers: (command: CommandInfo) => boolean;
  /** The command that the form opens on, if not the first. */
  usual?: string;
}

/** An engine adds a line here, and the catalog supplies the form. */
const NAMED: TryButton[] = [
  { label: "Read", offers: ({ name }) => name === "read" },
  { label: "Write", offers: ({ name }) => name === "write" },
  { label: "Flush", usual: "flush all", offers: ({ name }) => name.startsWith("flush") },
  {
    label: "Workload…",
    usual: "workload uniform",
    offers: ({ group, name }) => group === "Workloads" || name === "fill sparse",
  },
  { label: "Disk I/O…", usual: "disk write", offers: ({ group }) => group === "Disk" },
  { label: "VM…", offers: ({ group }) => group === "Virtual machines" },
  { label: "Attack…", attack: true, usual: "tamper", offers: ({ group }) => group === "Attacks" },
];

/** The Lesson menu writes narration, and an `expect` has no one form. */
const isLeftOver = (command: CommandInfo): boolean =>
  command.group !== "Narration" &&
  !command.name.startsWith("expect") &&
  !NAMED.some(({ offers }) => offers(command));

/** The buttons under the script. */
export const TRY_BUTTONS: TryButton[] = [
  ...NAMED,
  {
    label: "More…",
    usual: "fill sparse",
    offers: (command) => command.group === "Power" || isLeftOver(command),
  },
];
