// DRAM's channels and banks, each bank in the colour of its open row. The latest request's bank is
// drawn large, with the row that it closed.
import type { BankRequest, DramView, RowOutcome } from "../../client/protocol/index.ts";
import { merge, type Cell, type Figure } from "../figure.ts";
import { arrange, clamp, cutLeft, cutTop, gridCell, type Rect } from "../layout/geometry.ts";
import { SMALL, TITLE } from "../layout/text.ts";
import { label } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const ID = "bank";
const TITLES = ["DRAM banks", "Banks"];
const MOST_CHANNELS = 8;
const LINE = 17;
const OUTCOMES: Record<RowOutcome, string> = {
  hit: "Row hit",
  miss: "Row opened",
  conflict: "Row conflict",
};

function channelRows({ channels, latest }: DramView, box: Rect): Figure {
  const each = channels[0]?.banks.length ?? 1;
  const busy = Math.floor((latest?.bank ?? 0) / each);
  const room = clamp(Math.floor(box.height / (SMALL + 3)), 1, MOST_CHANNELS);
  const first = busy - (busy % room);
  const shown = channels.slice(first, first + room);
  const [used] = cutTop(box, shown.length * 130);
  const rows = arrange(used, "down", 4, shown, () => ({ grow: 1 })).map(([channel, at], n) => {
    const [name, field] = at.height > 40 ? cutTop(at, LINE - 2) : cutLeft(at, 40);
    const lines = [4, 2].find((count) => field.height >= count ** 2 * 3.5) ?? 1;
    const grid = { count: each, columns: each / lines, gap: 1.5 };
    const cells = channel.banks.map((open, bank): Cell => {
      const index = (first + n) * each + bank;
      return {
        place: { part: ID, index },
        box: gridCell(field, grid, bank),
        name: `${channel.label}, bank ${String(bank)}: ${open ? `a row of ${open}` : "no row"} open`,
        kind: open ?? "control",
        tone: open ? "filled" : "empty",
        label: lines > 2 ? String(bank) : "",
        onPath: index === latest?.bank,
      };
    });
    return { cells, labels: [label(name, [channel.label, channel.label.replace("annel", "")])] };
  });
  return merge(rows);
}

function closeUp({ label: name, outcome, opened, closed, time }: BankRequest, box: Rect): Figure {
  const [head, rest] = cutTop(box, LINE);
  const [middle, foot] = cutTop(rest, rest.height - LINE - 2);
  const rows = [
    ...(closed ? [{ ...closed, verb: "closed" }] : []),
    { ...opened, verb: outcome === "hit" ? "still open" : "opened" },
  ];
  const chips = arrange(middle, "across", 6, rows, () => ({ grow: 1 })).map(([row, at]): Figure => {
    const { x, y, width, height } = at;
    const noun = row.label.replace(/^.(?=[a-z])/, (first) => first.toLowerCase());
    const words = [`Row of ${noun} ${row.verb}`, `${row.label} ${row.verb}`, row.verb];
    const path = `M${[x, y].join()}h${String(width)}v${String(height)}H${String(x)}Z`;
    return {
      strokes: [{ path, look: row.verb === "closed" ? "edge" : "area", kind: row.data }],
      labels: [label(at, words, { align: "middle", tone: "kind", kind: row.data })],
    };
  });
  const verdict = [`${OUTCOMES[outcome]}: ${time}`, OUTCOMES[outcome]];
  const labels = [
    label(head, [`Latest: ${name.toLowerCase()}`, name]),
    label(cutTop(foot, 2)[1], verdict, { tone: "title", size: TITLE }),
  ];
  return merge([...chips, { labels }]);
}

function body(view: DramView, inside: Rect): Figure {
  const tall = clamp(inside.height * 0.4, 2 * LINE + 20, 2 * LINE + 44);
  if (inside.height < tall + LINE) return channelRows(view, inside);
  const [above, below] = cutTop(inside, inside.height - tall - 4);
  const latest = view.latest ? closeUp(view.latest, cutTop(below, 4)[1]) : {};
  return merge([channelRows(view, above), latest]);
}

export const banks: StageModule = {
  parts: ({ frame: { stage }, watched, introduced, shape }) => {
    const { dram, drive, vms, power } = stage;
    const isWatched = watched.includes(ID);
    if (!dram || (introduced && !isWatched && !introduced.includes(ID))) return [];
    const line = stage.memory.rows.at(-1)?.cells.find(({ onPath }) => onPath)?.label;
    const notes = line ? [`${dram.standard} · line ${line}`, line] : [dram.standard];
    const heading = { part: ID, titles: TITLES, notes };
    return [
      {
        id: ID,
        zone: "off-chip",
        titles: TITLES,
        share: { min: 215, grow: isWatched ? 3 : 0.7 },
        height: 120,
        folded: !isWatched && (shape === "tall" || Boolean(drive ?? vms ?? power)),
        draw: (box) => titledPanel(heading, box, (inside) => body(dram, inside)),
      },
    ];
  },
  // A phone has room for the banks or for memory's blocks.
  adjust: (part, { frame, watched, shape }) =>
    part.id === "memory" && shape === "tall" && frame.stage.dram && watched.includes(ID)
      ? { ...part, folded: true }
      : part,
};
