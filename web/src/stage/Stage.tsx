// The stage: the machine as a block diagram, and one step's event played on it.
//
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
import { useMemo, type ReactElement } from "react";
import type { Frame, Place } from "../client/protocol/index.ts";
import { useSize } from "../ui/useSize.ts";
import { focusOrder } from "./keyboard.ts";
import { drawDiagram } from "./layout/diagram.ts";
import type { Size } from "./layout/geometry.ts";
import { layStep } from "./layout/step.ts";
import { viewportFor } from "./layout/viewport.ts";
import { AlarmCard } from "./marks/AlarmCard.tsx";
import { Badges } from "./marks/Badges.tsx";
import { Machine } from "./marks/Machine.tsx";
import { travelMs } from "./marks/motion.ts";
import { Packet } from "./marks/Packet.tsx";
import { Rings } from "./marks/Rings.tsx";
import { Trail } from "./marks/Trail.tsx";
import type { StageModule } from "./parts/part.ts";
import { storyOf } from "./story.ts";
import { useModules } from "./useModules.ts";
import { useRovingFocus } from "./useRovingFocus.ts";
import "./stage.css";

export interface StageProps {
  readonly frame: Frame;
  readonly selection: Place | null;
  readonly onSelect: (place: Place | null) => void;
  /** How long a step lasts. Blocks travel within it, or not at all if it is very short. */
  readonly stepMs: number;
  /** Parts that a lesson speaks of. */
  readonly highlight?: readonly string[] | undefined;
}

const NO_PARTS: readonly string[] = [];

interface DrawingProps extends StageProps {
  readonly modules: readonly StageModule[];
  readonly pixels: Size;
}

function Drawing(props: DrawingProps): ReactElement {
  const { frame, selection, onSelect, stepMs, highlight = NO_PARTS, modules, pixels } = props;
  const { diagram, story, step, order } = useMemo(() => {
    const watched = selection ? [...highlight, selection.part] : highlight;
    const diagram = drawDiagram(modules, frame, viewportFor(pixels), watched);
    const story = storyOf(frame.events);
    return { diagram, story, step: layStep(diagram, story), order: focusOrder(diagram) };
  }, [modules, frame, pixels, highlight, selection]);
  const { tabStop, focused, handlers } = useRovingFocus(order, selection, onSelect);
  const { event } = story;
  const duration = travelMs(stepMs);
  const trail = event && (
    <Trail key={event.step} points={step.way} kind={event.data} duration={duration} />
  );
  return (
    <svg
      viewBox={[0, 0, diagram.bounds.width, diagram.bounds.height].join(" ")}
      role="toolbar"
      aria-label="The machine. Arrow keys move between its parts, and Enter selects one."
      data-step={frame.step}
      {...handlers}
    >
      <Machine {...{ diagram, story, selection, tabStop, trail }} />
      <g className="stage-inert" aria-hidden>
        <Rings {...{ diagram, story, selection, focused, highlight }} />
        <Badges diagram={diagram} story={story} />
        {step.alarm && <AlarmCard alarm={step.alarm} />}
        {event && step.tag && (
          <Packet
            key={event.step}
            tag={step.tag}
            event={event}
            way={step.way}
            duration={duration}
          />
        )}
      </g>
    </svg>
  );
}

/** Fills its parent, which must have a height. */
export function Stage(props: StageProps): ReactElement {
  const [box, pixels] = useSize();
  const modules = useModules(props.frame);
  return (
    <div ref={box} className="stage">
      {modules && pixels.width > 0 && pixels.height > 0 && (
        <Drawing {...props} modules={modules} pixels={pixels} />
      )}
    </div>
  );
}
