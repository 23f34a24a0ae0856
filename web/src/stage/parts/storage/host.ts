// The host's software: its cores at work, dm-integrity's tag cache, and the driver.
import type { StorageView } from "../../../client/protocol/index.ts";
import { merge, type Figure } from "../../figure.ts";
import { centre, cutLeft, cutTop, right, type Rect } from "../../layout/geometry.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import { cachePanel } from "../../shapes/slots.ts";
import type { Part } from "../part.ts";
import { shelfCells } from "./shelf.ts";

export const HOST = "host";
const GAP = 5;

/** Boxes for the cores, the tag cache and the driver: in one row if the whole is low and wide. */
function boxesIn(box: Rect, hasTags: boolean): [Rect, Rect, Rect] {
  if (box.height < 44 && box.width > 4 * box.height) {
    const [cores, rest] = cutLeft(box, box.width * (hasTags ? 0.42 : 0.62));
    const [tags, last] = cutLeft(cutLeft(rest, GAP)[1], hasTags ? rest.width * 0.58 : 0);
    return [cores, tags, cutLeft(last, hasTags ? GAP : 0)[1]];
  }
  const [cores, rest] = cutTop(box, box.height * (hasTags ? 0.36 : 0.52));
  const base = cutTop(rest, Math.min(GAP, box.height / 12))[1];
  const [tags, last] = cutLeft(base, hasTags ? base.width * 0.58 : 0);
  return [cores, tags, cutLeft(last, hasTags ? GAP : 0)[1]];
}

function contents({ cores, tagCache }: StorageView, box: Rect): Figure {
  const [top, left, driver] = boxesIn(box, tagCache !== null);
  const outlet = { x: right(driver), y: centre(driver).y };
  return merge([
    { cells: shelfCells(cores, "Core", top) },
    tagCache ? cachePanel(tagCache, left) : {},
    namePlate({ part: "driver", titles: ["NVMe driver", "Driver"] }, driver),
    { wires: [{ from: HOST, to: "driver", points: [outlet], look: "trace" }] },
  ]);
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
    height: view.tagCache ? 64 : 44,
    link: { to: "core" },
    holds: [view.cores.part, "driver", "tag-cache"],
    draw: (box) =>
      titledPanel({ part: HOST, titles, notes, look: "group" }, box, (inside) =>
        contents(view, inside),
      ),
  };
}
