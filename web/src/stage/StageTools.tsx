// Beside the stage: the small map, the choice of picture, zoom, and the key to what is drawn.
import { LocateFixed, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactElement } from "react";
import type { DataKind } from "../client/protocol/index.ts";
import { IconButton } from "../ui/Button.tsx";
import type { Picture } from "../client/pictures.ts";
import type { Diagram } from "./layout/diagram.ts";
import { centre, type Rect } from "./layout/geometry.ts";
import { COLOURS, type Key, STATES } from "./notation.ts";
import type { Pointable } from "./plates/plate.ts";
import { type Camera, FOLLOWING, zoomed } from "./useCamera.ts";

export const ZOOM_STEP = 1.5;
const NAMES: Record<Picture, string> = {
  machine: "Machine",
  "close-up": "Close-up",
  messages: "Messages",
};

interface MapProps {
  readonly diagram: Diagram;
  /** Where the picture on screen is, and where the value that is pointed at lies. */
  readonly here: Rect | undefined;
  readonly pointed: Rect | undefined;
}

function MiniMap({ diagram: { bounds, chip, parts }, here, pointed }: MapProps): ReactElement {
  const mark = (box: Rect | undefined, className: string): ReactElement | undefined =>
    box &&
    (box.width < 40 ? (
      <circle className={className} cx={centre(box).x} cy={centre(box).y} r={22} />
    ) : (
      <rect className={className} {...box} rx={10} />
    ));
  return (
    <svg
      className="stage-map"
      viewBox={`0 0 ${bounds.width} ${bounds.height}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <rect className="stage-map-chip" {...chip} rx={20} />
      {[...parts].map(([id, box]) => (
        <rect key={id} {...box} rx={10} />
      ))}
      {mark(here, "stage-map-here")}
      {mark(pointed, "stage-map-pointed")}
    </svg>
  );
}

interface ToolsProps extends MapProps {
  readonly pictures: readonly Picture[];
  readonly picture: Picture;
  readonly camera: Camera;
  readonly onPicture: (picture: Picture) => void;
  readonly onCamera: (camera: Camera) => void;
}

export function StageTools(props: ToolsProps): ReactElement {
  const { pictures, picture, camera, onPicture, onCamera } = props;
  return (
    <div className="stage-tools" role="group" aria-label="View">
      {(Object.keys(NAMES) as Picture[])
        .filter((one) => one !== "messages" || pictures.includes(one))
        .map((one) => (
          <button
            key={one}
            type="button"
            className="stage-tab"
            title="Switch with C"
            aria-pressed={one === picture}
            aria-disabled={!pictures.includes(one)}
            onClick={() => pictures.includes(one) && onPicture(one)}
          >
            {one === "machine" && <MiniMap {...props} />}
            {NAMES[one]}
          </button>
        ))}
      <div className="stage-zoom" hidden={picture !== "machine"}>
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          shortcut="Z"
          onClick={() => onCamera(zoomed(camera, ZOOM_STEP))}
        />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          shortcut="Shift+Z"
          aria-disabled={camera.zoom === 1}
          onClick={() => onCamera(zoomed(camera, 1 / ZOOM_STEP))}
        />
        {camera !== FOLLOWING && (
          <IconButton
            icon={LocateFixed}
            label="Follow the action"
            shortcut="0"
            onClick={() => onCamera(FOLLOWING)}
          />
        )}
      </div>
    </div>
  );
}

interface KeyProps extends Key {
  readonly pointed: Pointable | null;
  /** What the user can do with the picture. */
  readonly invitation: string;
}

export function StageKey({ meanings, kinds, states, pointed, invitation }: KeyProps): ReactElement {
  if (pointed?.origin) {
    return (
      <p className="stage-key stage-origin">
        <b>{pointed.name.replace(/: .*/, "")}.</b> {pointed.origin}
      </p>
    );
  }
  return (
    <ul className="stage-key" aria-label="Key" tabIndex={0}>
      {invitation && <li className="stage-invitation">{invitation}</li>}
      {meanings.map(({ form, means }) => (
        <li key={means}>
          <code>{form}</code> {means}
        </li>
      ))}
      {Object.entries(COLOURS)
        .filter(([kind]) => kinds.has(kind as DataKind))
        .map(([kind, name]) => (
          <li key={kind}>
            <i data-kind={kind} /> {name}
          </li>
        ))}
      {states.map((state) => (
        <li key={state}>
          <i data-kind="control" data-state={state} /> {STATES[state]}
        </li>
      ))}
    </ul>
  );
}
