// The drive: its controller above its medium, and beside the controller what a thief would read.
import type { DriveView } from "../../../client/protocol/index.ts";
import { merge, type Figure, type Wire } from "../../figure.ts";
import { centre, clamp, cutLeft, cutTop, type Rect } from "../../layout/geometry.ts";
import { namePlate, titledPanel } from "../../shapes/panel.ts";
import type { Part, Scene, StageModule } from "../part.ts";
import { CONTROLLER, controllerOf, PORT } from "./controller.ts";
import { MEDIA, mediaOf } from "./media.ts";
import { sightsOf, THIEF } from "./sights.ts";
import "./drive.css";

const ID = "drive";
const ON_MEDIUM = [MEDIA, "sector", "flash-page", "flash-block"];
const IN_CONTROLLER = [PORT, "drive-gate", "drive-aes", "drive-buffer", "drive-slot"];
const HELD = [CONTROLLER, THIEF, ...IN_CONTROLLER, ...ON_MEDIUM];
export const DRIVE_PARTS = [ID, ...HELD];
const GAP = 7;
/** The least width in which the thief's view stands beside the controller. */
const WIDTH_FOR_SIGHTS = 470;

function contents(view: DriveView, box: Rect, scene: Scene): Figure {
  // A controller that has only its port leaves the room to the medium.
  const bare = view.encryption === "none" && !view.buffer && !view.sights;
  const [top, below] = cutTop(box, clamp(box.height * (bare ? 0.2 : 0.44), bare ? 24 : 44, 128));
  const mediaBox = cutTop(below, GAP)[1];
  const sights = box.width >= WIDTH_FOR_SIGHTS ? view.sights : null;
  const [left, right] = cutLeft(top, sights ? clamp(box.width * 0.4, 205, 300) : 0);
  const controller = controllerOf(view, cutLeft(right, sights ? GAP : 0)[1]);
  const { outlet, port } = controller;
  const down = [outlet, { ...outlet, y: mediaBox.y }];
  const wires: Wire[] = [
    { from: ID, to: PORT, points: [{ x: centre(port).x, y: port.y }], look: "trace" },
    ...ON_MEDIUM.map((to): Wire => ({ from: outlet.part, to, points: down, look: "trace" })),
  ];
  if (sights) {
    const { y } = centre(port);
    const points = [left.x + left.width, port.x].map((x) => ({ x, y }));
    wires.push({ from: THIEF, to: PORT, points, look: "trace" });
  }
  return merge([
    controller.figure,
    mediaOf(view.media, mediaBox, scene),
    sights ? sightsOf(sights, left) : {},
    { wires },
  ]);
}

/** What requests bypass shrinks to its name. */
function bypassed(part: Part): Part {
  const { id, titles, zone } = part;
  if (id === ID || zone === "gap") return part;
  if (zone === "off-chip") return { ...part, folded: true };
  return { ...part, height: 52, draw: (box) => namePlate({ part: id, titles }, box) };
}

export const drive: StageModule = {
  adjust: (part, { frame: { stage } }) => (stage.drive?.alone ? bypassed(part) : part),
  parts: (scene) => {
    const view = scene.frame.stage.drive;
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
        holds: HELD,
        draw: (box) => titledPanel(heading, box, (inside) => contents(view, inside, scene)),
      },
    ];
  },
};
