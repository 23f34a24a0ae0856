// A drain's memory requests in a lane, a tile for each, above the lane of its alternative.
import { max, range, sum } from "d3";
import type { DrainLane, RequestRun } from "../../client/protocol/index.ts";
import { formatNumber } from "../../ui/format.ts";
import { clamp, rect } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import { type Marks, mergeMarks, type Plate, type Tile } from "./plate.ts";

const TITLE_HEIGHT = 15;
const TILE_HEIGHT = 14;
const PITCH = TITLE_HEIGHT + TILE_HEIGHT + 3;
/** Thinner tiles than this merge into one bar for each run. */
const THINNEST = 2.5;

const total = ({ runs }: DrainLane): number => sum(runs, ({ count }) => count);

function tally(lane: DrainLane): string {
  const all = formatNumber(total(lane));
  if (lane.flatAfter === null) return `${all} ${total(lane) === 1 ? "request" : "requests"}`;
  return `battery dies after ${formatNumber(lane.flatAfter)}${total(lane) > lane.flatAfter ? ` of ${all}` : ""}`;
}

function tiles({ runs, flatAfter }: DrainLane, y: number, unit: number): Tile[] {
  let made = 0;
  return runs.flatMap(({ data: kind, count }) => {
    const first = (made += count) - count;
    const [starts, width] =
      unit < THINNEST
        ? [[first], unit * count]
        : [range(first, made), unit - Math.min(2, unit / 4)];
    return starts.map((at) => ({
      box: rect(4 + at * unit, y, width, TILE_HEIGHT),
      kind,
      faint: at >= (flatAfter ?? Infinity),
    }));
  });
}

function legend(runs: readonly RequestRun[], y: number): Marks {
  let x = 4;
  const kinds = runs.filter((run, at) => runs.findIndex(({ name }) => name === run.name) === at);
  return mergeMarks(
    kinds.map(({ name, data: kind }) => {
      const box = rect(x + 14, y, textWidth(name) + 1, 14);
      x += box.width + 24;
      return {
        tiles: [{ box: rect(box.x - 14, y + 2, 10, 10), kind }],
        labels: [label(box, [name])],
      };
    }),
  );
}

export function layDrain(lanes: readonly DrainLane[], pixelWidth: number): Plate {
  const scale = clamp(pixelWidth / 760, 1, 2);
  const bounds = rect(0, 0, pixelWidth / scale, lanes.length * PITCH + 16);
  const unit = Math.min(24, (bounds.width - 8) / (max(lanes, total) || 1));
  const drawn = lanes.map((lane, index): Marks => {
    const y = index * PITCH;
    const [name, said] = [lane.name.replace(/:.*/, ""), tally(lane)];
    const box = rect(4, y, bounds.width - 8, TITLE_HEIGHT - 1);
    const wordings = [`${lane.name}${index > 0 ? ", instead" : ""}`, name].filter(
      (text) => textWidth(`${text}   ${said}`) * 1.08 < box.width,
    );
    const title = label(box, wordings, { tone: "title" });
    const after = textWidth(title.text, SMALL) * 1.08 + 10;
    const x = 4 + (lane.flatAfter ?? 0) * unit - 1;
    const cut = [y + TITLE_HEIGHT - 2, y + PITCH].map((at) => ({ x, y: at }));
    const tone = lane.flatAfter === null ? "muted" : "kind";
    return {
      tiles: tiles(lane, y + TITLE_HEIGHT, unit),
      labels: [
        title,
        label(rect(box.x + after, y, box.width - after, box.height), [said], {
          tone,
          kind: "attack",
        }),
      ],
      lines: lane.flatAfter === null ? [] : [{ points: cut, kind: "attack", look: "cut" }],
    };
  });
  const key = legend(
    lanes.flatMap(({ runs }) => runs),
    lanes.length * PITCH + 1,
  );
  const description = `Memory requests of the drain. ${lanes.map((lane) => `${lane.name}: ${tally(lane)}`).join(". ")}`;
  return { ...mergeMarks([...drawn, key]), bounds, scale, description };
}
