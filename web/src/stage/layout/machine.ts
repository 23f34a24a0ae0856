// The machine for one step in one box: its diagram, the window on it, and the step's marks.
import type { Frame, Place } from "../../client/protocol/index.ts";
import type { Attention, StageModule } from "../parts/part.ts";
import { type Story, storyOf } from "../story.ts";
import { actionOf, following, windowAt } from "./camera.ts";
import { type Diagram, drawDiagram } from "./diagram.ts";
import type { Point, Rect, Size } from "./geometry.ts";
import { viewportFor } from "./viewport.ts";

export interface Look extends Attention {
  readonly shows: readonly string[];
  readonly selection: Place | null;
  readonly zoom: number;
}

export interface MachineLayout {
  readonly diagram: Diagram;
  readonly story: Story;
  /** The window's size, in the diagram's units. */
  readonly size: Size;
  readonly action: readonly Rect[];
}

/** From this zoom on, nothing is folded away. */
const DETAILED = 1.4;

export function layMachine(
  modules: readonly StageModule[],
  frame: Frame,
  pixels: Size,
  look: Look,
): MachineLayout {
  const { shows, selection, zoom, introduced } = look;
  const { vms, drive, storage, power, picture, memory } = frame.stage;
  const tree = memory.rows.find(({ part }) => part === "node");
  const extras = [tree, vms, vms, drive, storage, storage?.shield, power?.vault[0], picture].filter(
    Boolean,
  ).length;
  const viewport = viewportFor(pixels, zoom, extras);
  const watched = selection ? [...shows, selection.part] : shows;
  const detailed = zoom >= DETAILED || (selection?.part === "data" && selection.index === null);
  const diagram = drawDiagram(modules, frame, viewport, watched, {
    selection,
    detailed,
    introduced: detailed ? undefined : introduced,
  });
  const story = storyOf(frame.events);
  const size = { width: pixels.width / viewport.scale, height: pixels.height / viewport.scale };
  return { diagram, story, size, action: actionOf(diagram, story, shows) };
}

/** `at` is in shares of the diagram; without it, the window follows the action. */
export function windowOn({ diagram, size, action }: MachineLayout, at: Point | null): Rect {
  const { width, height } = diagram.bounds;
  return windowAt(
    diagram,
    size,
    at ? { x: at.x * width, y: at.y * height } : following(action, size),
  );
}
