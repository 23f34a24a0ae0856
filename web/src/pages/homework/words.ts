import { sumOfPoints } from "../../client/homework/variant.ts";
import type { Assignment } from "../../client/protocol/index.ts";

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export const sizeOf = ({ tasks }: Assignment): string =>
  `${counted(tasks.length, "task")} · ${counted(sumOfPoints(tasks), "point")}`;
