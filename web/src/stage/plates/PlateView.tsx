import { type KeyboardEvent, type ReactElement, useState } from "react";
import type { Rect } from "../layout/geometry.ts";
import { useEntrance } from "../marks/motion.ts";
import type { Plate } from "./plate.ts";
import { type Hands, PlateMarks } from "./PlateMarks.tsx";

interface Props {
  readonly plate: Plate;
  readonly step: number;
  readonly hands: Hands;
  /** The part that it grows out of, in shares of the stage. */
  readonly origin: Rect | null;
  readonly duration: number;
}

const GROWING_MS = 380;
const MOVES: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** The plate is one tab stop, and the arrows move among its values. */
function moveFocus(event: KeyboardEvent<SVGSVGElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<SVGElement>("[data-stop]")];
  const move = MOVES[event.key];
  if (!move || stops.length === 0) return;
  const at = stops.findIndex((stop) => stop === event.target);
  stops.at(at < 0 ? Math.min(0, move) : (at + move) % stops.length)?.focus();
  event.preventDefault();
  event.stopPropagation();
}

export function PlateView({ plate, step, hands, origin, duration }: Props): ReactElement {
  const { width, height } = plate.bounds;
  const [growth] = useState(() => {
    const { x, y, width: across, height: down } = origin ?? { x: 0, y: 0, width: 1, height: 1 };
    const small = `translate(${x * width}px, ${y * height}px) scale(${across}, ${down})`;
    return [
      { transform: small, opacity: 0.3 },
      { transform: "none", opacity: 1 },
    ];
  });
  const body = useEntrance<SVGGElement>(growth, Math.min(duration, GROWING_MS));
  return (
    <svg
      className="plate"
      viewBox={`0 0 ${width} ${height}`}
      role="group"
      tabIndex={0}
      aria-label={plate.description}
      data-step={step}
      data-moves={duration > 0 || undefined}
      onKeyDown={moveFocus}
      // A click must not bring the focus here, or the arrow keys would stop stepping the player.
      onMouseDown={(event) => event.preventDefault()}
    >
      <g ref={body}>
        <PlateMarks plate={plate} hands={hands} />
      </g>
    </svg>
  );
}
