// From a frame and a viewport to everything that stands still on the stage.
import type { Frame } from "../../client/protocol/index.ts";
import { merge, type Figure, type Stroke, type Wire, type WholeFigure } from "../figure.ts";
import type { Part, Scene, StageModule } from "../parts/part.ts";
import { label } from "../shapes/label.ts";
import { namePlate } from "../shapes/panel.ts";
import { floorplan } from "./floorplan.ts";
import { furnishGap, type Bus } from "./gap.ts";
import { bottom, centre, rect, right, type Rect } from "./geometry.ts";
import type { Viewport } from "./viewport.ts";
import { connect, roundedPath, simplify } from "./wires.ts";

export interface Diagram extends WholeFigure {
  readonly bounds: Rect;
  readonly chip: Rect;
  readonly chipHeading: Rect;
  readonly gap: Rect;
  /** For each `Place.part` that lies within a part, that part's id. */
  readonly holders: ReadonlyMap<string, string>;
  readonly unpowered: readonly string[];
  /** The box of each part, by its id. */
  readonly parts: ReadonlyMap<string, Rect>;
}

interface Drawn {
  readonly part: Part;
  readonly box: Rect;
  readonly figure: Figure;
}

function partsOf(modules: readonly StageModule[], scene: Scene): Part[] {
  return modules
    .flatMap((module) => module.parts?.(scene) ?? [])
    .map((part) => modules.reduce((soFar, { adjust }) => adjust?.(soFar, scene) ?? soFar, part));
}

function linkOf({ part, box, figure }: Drawn, all: readonly Drawn[]): Bus[] {
  const other = all.find((candidate) => candidate.part.id === part.link?.to);
  if (!other) return [];
  const leavesChip = part.zone === "off-chip" && other.part.zone !== "off-chip";
  const boxes = all.filter((one) => one !== other && one.part !== part).map((one) => one.box);
  const wire: Wire = {
    from: part.id,
    to: other.part.id,
    points: connect(
      { box, hub: figure.hub },
      { box: other.box, hub: other.figure.hub },
      { boxes, clearance: leavesChip ? 11 : 4 },
    ),
    look: leavesChip ? "bus" : "trace",
  };
  return [{ wire, names: part.link?.names ?? [] }];
}

/** The tree's last edge, from its top node across the boundary to the root register. */
function rootEdge({ panels, cells }: WholeFigure, gap: Rect): Stroke[] {
  const root = panels.find(({ place }) => place.part === "root")?.box;
  const top = cells.find(({ place }) => place.part === "node");
  if (!root || !top) return [];
  const [from, to, turn] = [centre(top.box).x, centre(root).x, bottom(gap) - 3];
  const attacker = panels.find(({ place }) => place.part === "attacker")?.box;
  const isInTheWay = attacker && to > attacker.x - 6 && to < right(attacker) + 6;
  const across = isInTheWay ? attacker.x - 8 : to;
  const corners = [
    [from, top.box.y],
    [from, turn],
    [across, turn],
    [across, gap.y + 3],
    [to, gap.y + 3],
    [to, bottom(root)],
  ];
  const path = roundedPath(simplify(corners.map(([x = 0, y = 0]) => ({ x, y }))));
  return [{ path, look: "edge", kind: "tree", strong: true, proves: top.place }];
}

export function drawDiagram(
  modules: readonly StageModule[],
  frame: Frame,
  viewport: Viewport,
  watched: readonly string[] = [],
  attention: Omit<Scene, "frame" | "shape" | "watched"> = {},
): Diagram {
  const scene = { ...attention, frame, shape: viewport.shape, watched };
  const parts = partsOf(modules, scene);
  const { placed, ...areas } = floorplan(parts, viewport);
  const drawn: Drawn[] = [];
  for (const [part, box] of placed) {
    const { id, titles, folded, link } = part;
    const inlet = drawn.find((earlier) => earlier.part.id === link?.to)?.figure.hub;
    const figure = folded ? namePlate({ part: id, titles }, box) : part.draw(box, inlet);
    drawn.push({ part, box, figure });
  }
  const links = drawn.flatMap((one) => linkOf(one, drawn));
  const heading = label(areas.chipHeading, ["PROCESSOR · TRUSTED"], {
    face: "caps",
    tone: "trusted",
  });
  const figure = merge([
    { labels: [heading], wires: links.map(({ wire }) => wire) },
    ...drawn.map((one) => one.figure),
    furnishGap(
      parts.filter(({ zone }) => zone === "gap"),
      links.filter(({ wire }) => wire.look === "bus"),
      areas.gap,
    ),
  ]);
  return {
    ...figure,
    ...areas,
    strokes: [...figure.strokes, ...rootEdge(figure, areas.gap)],
    parts: new Map(placed.map(([{ id }, box]) => [id, box])),
    cells: figure.cells.map((cell) =>
      modules.reduce((soFar, { decorate }) => decorate?.(soFar, scene) ?? soFar, cell),
    ),
    bounds: rect(0, 0, viewport.width, viewport.height),
    holders: new Map(parts.flatMap(({ id, holds = [] }) => holds.map((held) => [held, id]))),
    unpowered: modules.flatMap((module) => module.unpowered?.(scene) ?? []),
  };
}
