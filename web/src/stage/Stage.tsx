// The stage: one step, shown on the machine or on a plate that stands in for it.
//
//   plates/   the close-up, the sequence diagram and a drain's lanes; they know no scheme
//   parts/    what each engine puts on the stage, as pure functions from a box to a `Figure`
//   shapes/   figures to build parts from: panel, register, slot grid, heat map, rows of blocks
//   layout/   boxes for the parts, wires between them, anchors, routes and callouts; all pure
//   marks/    React components that paint figures and steps; they know no particular part
//
// To add an engine's hardware, write one `StageModule` (parts/part.ts) and list it in
// parts/registry.ts. Its `parts` returns nothing unless the engine's field of `StageView` is there:
//
//   export const drive: StageModule = {
//     parts: ({ frame: { stage } }) => !stage.drive ? [] : [{
//       id: "drive", zone: "off-chip", titles: ["NVMe drive", "Drive"],
//       share: { min: 120, grow: 1 },             // memory's is 3, so 9 takes most of the stage
//       link: { to: "dma", names: ["PCIe"] },     // blocks travel along links
//       holds: ["sector"],                        // places that lie in it
//       draw: (box) => titledPanel({ part: "drive", titles }, box, (inside) => ({ cells })),
//     }],
//   };
//
// Each panel and cell of a figure has a `Place`, and with it gets clicks, keyboard focus, ticks and
// the animation of any event that names it. A part with inner wires returns them with a `hub`, as
// parts/controller.ts does; `art` takes any SVG that the shapes lack. A module may also fold or
// resize any part (`adjust`), flag any cell (`decorate`) and darken parts (`unpowered`). A region
// of memory with a box of its own, such as a vault, links to `controller` and so shares the bus.
import { type ReactElement, useMemo, useState } from "react";
import type { Picture } from "../client/pictures.ts";
import type { Frame, Place } from "../client/protocol/index.ts";
import { useShortcuts } from "../ui/shortcuts.ts";
import { useSize } from "../ui/useSize.ts";
import { choosePicture, picturesOf, plateOf } from "./choice.ts";
import { wholePart } from "./figure.ts";
import { STAGE_KEYS } from "./keys.ts";
import { locate } from "./layout/anchors.ts";
import { rect, type Rect } from "./layout/geometry.ts";
import { layMachine, windowOn } from "./layout/machine.ts";
import { MachineView } from "./MachineView.tsx";
import { travelMs } from "./marks/motion.ts";
import { keyTo } from "./notation.ts";
import type { Attention } from "./parts/part.ts";
import { layDrain } from "./plates/drain.ts";
import type { Pointable } from "./plates/plate.ts";
import { PlateMarks } from "./plates/PlateMarks.tsx";
import { PlateView } from "./plates/PlateView.tsx";
import { StageKey, StageTools, ZOOM_STEP } from "./StageTools.tsx";
import { FOLLOWING, zoomed } from "./useCamera.ts";
import { useModules } from "./useModules.ts";
import "./stage.css";

export interface StageProps extends Attention {
  readonly frame: Frame;
  readonly selection: Place | null;
  readonly onSelect: (place: Place | null) => void;
  /** How long a step lasts. Blocks travel within it, or not at all if it is very short. */
  readonly stepMs: number;
  /** Parts that a lesson speaks of, or a picture that it asks for. */
  readonly highlight?: readonly string[] | undefined;
  /** Takes the script line of an attack that the user makes on the stage. */
  readonly onAttack?: ((script: string) => void) | undefined;
  /** It is the page's only stage, and so has the keys. */
  readonly hasKeys?: boolean;
}

const NO_PARTS: readonly string[] = [];
/** Below this height, the drain's lanes give way to a plate. */
const ROOM_FOR_BOTH = 400;

/** Fills its parent, which must have a height. */
export function Stage(props: StageProps): ReactElement {
  const { frame, selection, stepMs, highlight = NO_PARTS, introduced, involved, onAttack } = props;
  const [whole, outer] = useSize();
  const [box, pixels] = useSize();
  const modules = useModules(frame);
  const [chosen, setChosen] = useState<Picture | null>(selection && "machine");
  const [camera, setCamera] = useState(FOLLOWING);
  const [pointing, setPointing] = useState<{ step: number; value: Pointable | null }>();
  const pointed = pointing?.step === frame.step ? pointing.value : null;

  const pictures = picturesOf(frame);
  const picture = choosePicture(frame, highlight, chosen);
  const isMeasured = pixels.width > 0 && pixels.height > 0;
  const plate = useMemo(
    () => (isMeasured ? plateOf(frame, picture, pixels) : null),
    [isMeasured, frame, picture, pixels],
  );
  const layout = useMemo(() => {
    const look = { shows: highlight, selection, zoom: camera.zoom, introduced };
    return modules && isMeasured ? layMachine(modules, frame, pixels, look) : null;
  }, [modules, isMeasured, frame, pixels, highlight, selection, camera.zoom, introduced]);
  const hasLanes =
    frame.drain.some(({ runs }) => runs.length > 0) &&
    (picture === "machine" || outer.height >= ROOM_FOR_BOTH);
  const lanes = hasLanes && isMeasured ? layDrain(frame.drain, pixels.width) : null;

  /** To choose what the step would get anyway is to hand the choice back. */
  const choose = (next: Picture): void =>
    setChosen(next === choosePicture(frame, highlight, null) && next !== "machine" ? null : next);
  const zoomBy = (factor: number): void => {
    setChosen("machine");
    setCamera(zoomed(camera, factor));
  };
  const next = pictures[(pictures.indexOf(picture) + 1) % pictures.length] ?? picture;
  useShortcuts(
    props.hasKeys
      ? [
          { ...STAGE_KEYS.picture, run: () => (next === picture ? setChosen(null) : choose(next)) },
          { ...STAGE_KEYS.zoomIn, run: () => zoomBy(ZOOM_STEP) },
          { ...STAGE_KEYS.zoomOut, run: () => zoomBy(1 / ZOOM_STEP) },
          { ...STAGE_KEYS.follow, run: () => (setCamera(FOLLOWING), setChosen(null)) },
        ]
      : [],
  );

  const duration = travelMs(stepMs);
  const boxOf = (place: Place | undefined): Rect | undefined =>
    (layout && place && locate(layout.diagram, place)?.box) ?? undefined;
  const here =
    layout &&
    (plate
      ? boxOf(picture === "close-up" ? frame.closeUp?.at : frame.events.at(-1)?.at)
      : windowOn(layout, camera.at));
  const { width = 1, height = 1 } = layout?.diagram.bounds ?? {};
  const isWhole = !plate && here && here.width * here.height > 0.99 * width * height;
  const key = layout && keyTo(plate ?? layout.diagram, frame.events.at(-1)?.caption ?? "");
  const canFlip = onAttack && plate?.rows.some(({ bytes }) => bytes[0]?.attack);
  const canReplay = onAttack && !plate && frame.stage.attacker.captures.length > 0;
  return (
    <div ref={whole} className="stage-frame">
      <div className="stage-grid" data-picture={picture}>
        {layout && (
          <StageTools
            {...{ pictures, picture, camera }}
            diagram={layout.diagram}
            here={(!isWhole && here) || undefined}
            pointed={boxOf(pointed?.part ? wholePart(pointed.part) : undefined)}
            onPicture={choose}
            onCamera={setCamera}
          />
        )}
        <div ref={box} className="stage">
          {plate ? (
            <PlateView
              key={picture}
              plate={plate}
              step={frame.step}
              duration={duration}
              origin={
                here
                  ? rect(here.x / width, here.y / height, here.width / width, here.height / height)
                  : null
              }
              hands={{
                pointed,
                onPoint: (value) => setPointing({ step: frame.step, value }),
                onAttack,
              }}
            />
          ) : (
            layout && (
              <MachineView
                {...{ frame, layout, selection, highlight, involved, camera, duration, onAttack }}
                fleeting={stepMs === 0}
                onSelect={props.onSelect}
                onCamera={setCamera}
              />
            )
          )}
        </div>
        {lanes && (
          <div className="stage stage-lanes" style={{ height: lanes.bounds.height * lanes.scale }}>
            <svg
              viewBox={`0 0 ${lanes.bounds.width} ${lanes.bounds.height}`}
              role="img"
              aria-label={lanes.description}
            >
              <PlateMarks plate={lanes} />
            </svg>
          </div>
        )}
        {key && (
          <StageKey
            {...key}
            pointed={pointed}
            invitation={
              canFlip
                ? "Click a byte off chip to flip a bit."
                : canReplay
                  ? "Drag a capture down to replay it."
                  : ""
            }
          />
        )}
      </div>
    </div>
  );
}
