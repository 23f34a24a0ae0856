// The host's software: its cores at work, dm-integrity's tag cache, and the driver.
import type { StorageView } from "../../../client/protocol/index.ts";
import { merge, type Figure } from "../../figure.ts";
import { arrange, type Rect } from "../../layout/geometry.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import { cachePanel } from "../../shapes/slots.ts";
import type { Part } from "../part.ts";
import { shelfCells } from "./shelf.ts";

export const HOST = "host";

function contents({ cores, tagCache }: StorageView, box: Rect): Figure {
  const below = (at: Rect): Figure => {
    const driver = (to: Rect): Figure =>
      namePlate({ part: "driver", titles: ["NVMe driver", "Driver"] }, to);
    if (!tagCache) return driver(at);
    const units = [
      { grow: 1, draw: driver },
      { grow: 1.6, draw: (to: Rect) => cachePanel(tagCache, to) },
    ];
    return merge(
      arrange(at, "across", 5, units, ({ grow }) => ({ grow })).map(([unit, to]) => unit.draw(to)),
    );
  };
  const rows = [
    { grow: 1, draw: (at: Rect): Figure => ({ cells: shelfCells(cores, "Core", at) }) },
    { grow: tagCache ? 1.5 : 0.8, draw: below },
  ];
  return merge(
    arrange(box, "down", 5, rows, ({ grow }) => ({ grow })).map(([row, at]) => row.draw(at)),
  );
}

export function hostPart(view: StorageView): Part {
  const { softwareTime, protection } = view;
  const titles = softwareTime === null ? ["Host software", "Software"] : [protection, "dm-crypt"];
  const notes = softwareTime === null ? [] : [`${softwareTime} of core time`, softwareTime];
  return {
    id: HOST,
    zone: "compute",
    titles,
    share: { min: 90, grow: 1 },
    link: { to: "core" },
    holds: [view.cores.part, "driver", "tag-cache"],
    draw: (box) =>
      titledPanel({ part: HOST, titles, notes, look: "group" }, box, (inside) =>
        contents(view, inside),
      ),
  };
}
