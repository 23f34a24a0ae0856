import type { CommandInfo } from "../../client/protocol/index.ts";

export interface TryButton {
  label: string;
  attack?: boolean;
  /** Picks the catalog's commands that its form offers. With none, the button is not shown. */
  offers: (command: CommandInfo) => boolean;
  /** The command that the form opens on, if not the first. */
  usual?: string;
}

/** The buttons under the script. An engine adds a line here, and the catalog supplies the form. */
export const TRY_BUTTONS: TryButton[] = [
  { label: "Read", offers: ({ name }) => name === "read" },
  { label: "Write", offers: ({ name }) => name === "write" },
  { label: "Flush", usual: "flush all", offers: ({ name }) => name.startsWith("flush") },
  { label: "Workload…", usual: "workload uniform", offers: ({ group }) => group === "Workloads" },
  { label: "Disk I/O…", usual: "disk write", offers: ({ group }) => group === "Disk" },
  { label: "VM…", offers: ({ group }) => group === "Virtual machines" },
  { label: "Attack…", attack: true, usual: "tamper", offers: ({ group }) => group === "Attacks" },
];
