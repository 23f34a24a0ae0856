// Memory and storage do not both fit on the stage in full, so the room follows the script line.
import type { Event, StorageView } from "../../../client/protocol/index.ts";
import { DRIVE_PARTS } from "../drive/index.ts";
import type { Scene } from "../part.ts";
import { hostPart } from "./host.ts";
import { portPart } from "./port.ts";
import { partsInMemory } from "./rings.ts";

export type Subject = "memory" | "disk" | "both";

/** Storage's own steps pass through these too, so they say nothing of the subject. */
const SHARED = ["core", "controller", "memory", "attacker"];

const isTelling = (part: string): boolean => !SHARED.includes(part);

const partsOf = ({ at, from }: Event): string[] => (from ? [at.part, from.part] : [at.part]);

function partsOfDisk(view: StorageView): string[] {
  const onChip = [hostPart(view), portPart(view)].flatMap(({ id, holds = [] }) => [id, ...holds]);
  return [...onChip, ...partsInMemory(view), view.probe.place.part, ...DRIVE_PARTS];
}

/** The parts used so far by the latest script line that has used any which tell. */
function partsInUse(events: readonly Event[]): string[] {
  const line = events.findLast((event) => partsOf(event).some(isTelling))?.line;
  return events.filter((event) => event.line === line).flatMap(partsOf);
}

export function subjectOf(
  { frame: { events, stage }, watched }: Scene,
  view: StorageView,
): Subject {
  const ofDisk = partsOfDisk(view);
  const isOfDisk = (part: string): boolean => ofDisk.includes(part);
  const isOfMemory = (part: string): boolean => !isOfDisk(part) && isTelling(part);
  // The step that opens a line, such as a narration, looks ahead to the parts that are watched.
  const isAnnounced = events.at(-1)?.kind === "command" && watched.some(isTelling);
  const used = partsInUse(isAnnounced ? events.slice(-1) : events);
  const usesMemory = view.showsMemory || (stage.power?.phase ?? "on") !== "on";
  const memory = watched.some(isOfMemory) || (usesMemory && used.some(isOfMemory));
  const disk = [...watched, ...used].some(isOfDisk);
  if (disk) return memory ? "both" : "disk";
  return memory || usesMemory ? "memory" : "disk";
}
