import { namePlate } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";

const titles = ["Core"];

export const core: StageModule = {
  parts: () => [
    {
      id: "core",
      zone: "compute",
      titles,
      share: { min: 40, grow: 0.15 },
      draw: (box) => namePlate({ part: "core", titles }, box),
    },
  ],
};
