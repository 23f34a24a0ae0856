// The drive: its controller above its medium, and beside the controller what a thief would read.
import type { DriveView } from "../../../client/protocol/index.ts";
import { merge, type Figure, type Wire } from "../../figure.ts";
import { bottom, clamp, cutLeft, cutTop, type Rect } from "../../layout/geometry.ts";
import { titledPanel } from "../../shapes/panel.ts";
import type { StageModule } from "../part.ts";
import { CONTROLLER, controllerOf, PORT } from "./controller.ts";
import { MEDIA, mediaOf } from "./media.ts";
import { sightsOf, THIEF } from "./sights.ts";
import "./drive.css";

const ID = "drive";
const GAP = 7;
/** The least width in which the thief's view stands beside the controller. */
const WIDTH_FOR_SIGHTS = 470;

function contents(view: DriveView, box: Rect): Figure {
  const [top, below] = cutTop(box, clamp(box.height * 0.44, 44, 104));
  const mediaBox = cutTop(below, GAP)[1];
  const sights = box.width >= WIDTH_FOR_SIGHTS ? view.sights : null;
  const [left, right] = cutLeft(top, sights ? clamp(box.width * 0.4, 205, 300) : 0);
  const controller = controllerOf(view, cutLeft(right, sights ? GAP : 0)[1]);
  const { outlet, port } = controller;
  const wires: Wire[] = [
    { from: outlet.part, to: MEDIA, points: [outlet, { ...outlet, y: mediaBox.y }], look: "trace" },
  ];
  if (sights) {
    const y = bottom(port) - port.height / 2;
    const points = [left.x + left.width, port.x].map((x) => ({ x, y }));
    wires.push({ from: THIEF, to: PORT, points, look: "trace" });
  }
  const figure = merge([
    controller.figure,
    mediaOf(view.media, mediaBox),
    sights ? sightsOf(sights, left) : {},
    { wires },
  ]);
  return figure;
}

export const drive: StageModule = {
  parts: ({ frame: { stage } }) => {
    const view = stage.drive;
    if (!view) return [];
    const titles = [view.media.kind === "flash" ? "Flash drive" : "Drive", "Drive"];
    const locked = view.unlocked || view.encryption === "none" ? "" : " · locked";
    const heading = { part: ID, titles, notes: [view.size + locked, view.size] };
    return [
      {
        id: ID,
        zone: "off-chip",
        titles,
        share: { min: view.sights ? WIDTH_FOR_SIGHTS + 16 : 300, grow: 4 },
        link: { to: "controller", names: ["PCIe"] },
        holds: [CONTROLLER, PORT, THIEF, MEDIA, "drive-gate", "drive-aes", "drive-buffer"],
        draw: (box) => titledPanel(heading, box, (inside) => contents(view, inside)),
      },
    ];
  },
};
