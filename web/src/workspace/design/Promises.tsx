import { Check, X } from "lucide-react";
import type { ReactElement } from "react";
import { PROMISES } from "../../client/matrix.ts";
import type { Promise as DesignPromise } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import "./design.css";

/** What each promise means, and what it needs. */
const GOALS: [DesignPromise, string, string][] = [
  [
    "secrecy",
    "Watching memory and its bus reveals no data",
    "Needs XTS, or pads from an address and a counter",
  ],
  [
    "unlinkability",
    "Watching does not show that data is written again",
    "Needs a pad from an address and a counter",
  ],
  [
    "integrity",
    "Changed or moved data is never used",
    "Needs a MAC of 32 bits or more (28 under XTS), over address and counter, checked before use",
  ],
  ["freshness", "Old data is never used", "Needs integrity, and a tree with its root on chip"],
  ["host-secrecy", "The hypervisor's own loads do not read a VM's pages", "Needs access control"],
  [
    "page-integrity",
    "With no help from hardware, it cannot write or remap them unnoticed",
    "Needs a table of the pages' owners",
  ],
  [
    "flush-durability",
    "A power cut loses no flushed write",
    "Needs persistent memory, and persistence or a battery for the caches",
  ],
  [
    "durability",
    "The machine's battery saves every write",
    "Needs persistent memory, and a battery for the caches",
  ],
];

/** What the session's design promises, and what it would need for the rest. */
export function Promises(): ReactElement {
  const promises = useSessionState(({ review }) => review?.analysis.promises) ?? [];
  return (
    <ul className="design-promises" aria-label="Promises">
      {GOALS.map(([goal, meaning, need]) => {
        const isKept = promises.includes(goal);
        const Icon = isKept ? Check : X;
        return (
          <li key={goal} data-kept={isKept}>
            <Icon role="img" aria-label={isKept ? "Promises" : "Does not promise"} />
            <span>
              <b>{PROMISES[goal]}</b> <small>{isKept ? meaning : need}</small>
            </span>
          </li>
        );
      })}
    </ul>
  );
}
