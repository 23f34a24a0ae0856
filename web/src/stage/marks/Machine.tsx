// Paints the diagram, back to front.
import type { ReactElement } from "react";
import type { Place } from "../../client/protocol/index.ts";
import { heatMaps, placeKey, wholePart, type Target } from "../figure.ts";
import { locate } from "../layout/anchors.ts";
import type { Diagram } from "../layout/diagram.ts";
import { inset, type Rect } from "../layout/geometry.ts";
import type { Story } from "../story.ts";
import { CellMark } from "./CellMark.tsx";
import { HeatMap } from "./HeatMap.tsx";
import { PanelMark } from "./PanelMark.tsx";
import { LabelMark, WireMark } from "./plain.tsx";
import type { TargetState } from "./target.ts";

interface Props {
  readonly diagram: Diagram;
  readonly story: Story;
  readonly selection: Place | null;
  readonly tabStop: string | null;
  /** Painted above the wires and blocks, and below their titles. */
  readonly trail: ReactElement | null;
  /** The boxes of parts that the scene does not use. */
  readonly faded: readonly Rect[];
}

const ENGINES: Readonly<Record<string, string>> = { AES: "aes", Hash: "hash" };

export function Machine({ diagram, story, selection, tabStop, trail, faded }: Props): ReactElement {
  const { event, verdicts } = story;
  const here = event && event.kind !== "end" ? locate(diagram, event.at) : null;
  // The engine that does the work lights up too, wherever its result goes.
  const engine = event?.busy ? ENGINES[event.busy.lane] : undefined;
  const activeKeys = here ? [placeKey(here.place), here.place.part, engine] : [];
  const stateOf = ({ place }: Target): TargetState => ({
    tabStop: placeKey(place) === tabStop,
    selected: selection !== null && placeKey(place) === placeKey(selection),
    active: activeKeys.includes(placeKey(place)),
  });
  const eventKind = event?.data ?? "control";
  return (
    <>
      <rect className="stage-chip" {...diagram.chip} rx={11} />
      {diagram.panels.map((panel) => (
        <PanelMark
          key={placeKey(panel.place)}
          {...{ panel, eventKind }}
          {...stateOf(panel)}
          {...(panel.isRest && { active: false })}
        />
      ))}
      <g className="stage-inert">
        {diagram.wires.map((wire) => (
          <WireMark key={`${wire.from} ${wire.to}`} wire={wire} />
        ))}
        {diagram.strokes.map(({ path, look, kind, strong, proves }, index) => (
          <path
            key={index}
            className="stage-stroke"
            data-look={look}
            data-kind={kind}
            data-strong={strong === true || undefined}
            data-passed={proves && verdicts.get(placeKey(proves))}
            d={path}
          />
        ))}
        {heatMaps(diagram.heat).map(([name, squares]) => (
          <HeatMap key={name} squares={squares} />
        ))}
        {diagram.art}
      </g>
      {diagram.cells.map((cell) => (
        <CellMark key={placeKey(cell.place)} cell={cell} {...stateOf(cell)} />
      ))}
      <g className="stage-inert" aria-hidden>
        {trail}
        {diagram.labels.map((label, index) => (
          <LabelMark key={index} label={label} />
        ))}
        {faded.map((box, index) => (
          <rect key={index} className="stage-faded" {...inset(box, -1)} rx={7} />
        ))}
        {diagram.unpowered.map((part) => {
          const box = locate(diagram, wholePart(part))?.box;
          return box && <rect key={part} className="stage-unpowered" {...box} rx={7} />;
        })}
      </g>
    </>
  );
}
