import { memo, type ReactElement } from "react";
import type { Overview } from "../client/protocol/index.ts";
import { useSessionState } from "../session/context.ts";
import { currentLine, isComputing, lastStep } from "../session/state.ts";
import { formatNumber, formatTime } from "../ui/format.ts";
import { useSize } from "../ui/useSize.ts";
import { useScrub } from "./useScrub.ts";
import "./player.css";

const TRACK = { y: 17, height: 8 };
const DIGIT_WIDTH = 7;

/** The whole run as one bar, cut into script lines. A native slider lies over the drawing. */
export function Scrubber(): ReactElement {
  const { ahead, move, release } = useScrub();
  const step = useSessionState((state) => ahead ?? state.step);
  const line = useSessionState(currentLine);
  const steps = useSessionState(lastStep);
  const overview = useSessionState(({ run }) => run?.overview);
  const [ref, { width }] = useSize();
  const x = (step / Math.max(steps, 1)) * width;
  return (
    <div className="scrubber">
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`Step ${step} of ${steps}${line > 0 ? `, script line ${line}` : ""}`}
        min={0}
        max={steps}
        value={step}
        onChange={(event) => move(event.target.valueAsNumber)}
        onPointerUp={release}
        onKeyDown={release}
      />
      <svg ref={ref} aria-hidden>
        <rect className="scrubber-track" {...TRACK} width={width} rx={2} />
        <rect className="scrubber-done" {...TRACK} width={x} rx={2} />
        {overview && <Marks overview={overview} perStep={width / Math.max(steps, 1)} />}
        <circle className="scrubber-thumb" cx={x} cy={TRACK.y + TRACK.height / 2} r={6.5} />
      </svg>
    </div>
  );
}

/** Keeps the items that have room, from left to right. */
function spaced<T>(items: T[], left: (item: T) => number, room: (item: T) => number): T[] {
  let free = -Infinity;
  return items.filter((item) => {
    if (left(item) < free) return false;
    free = left(item) + room(item);
    return true;
  });
}

const Marks = memo(function Marks(props: { overview: Overview; perStep: number }): ReactElement {
  const { lines, alarms } = props.overview;
  const at = (step: number): number => step * props.perStep;
  const left = ({ step }: { step: number }): number => at(step);
  const attacks = lines.filter(({ group }) => group === "Attacks");
  return (
    <>
      {spaced(lines, left, () => 3).map(({ step }) => (
        <rect key={step} className="scrubber-cut" {...TRACK} x={at(step) - 0.75} width={1.5} />
      ))}
      {spaced(attacks, left, () => 3).map(({ step }) => (
        <rect
          key={step}
          className="scrubber-attack"
          x={at(step) - 1.5}
          y={14}
          width={3}
          height={14}
        />
      ))}
      {spaced(lines, left, ({ line }) => String(line).length * DIGIT_WIDTH + 8).map((start) => (
        <text key={start.step} x={left(start)} y={10} textAnchor="middle">
          {start.line}
        </text>
      ))}
      {spaced(alarms, at, () => 8).map((step) => (
        <path key={step} className="scrubber-attack" d={`M${at(step)} 26l5.5 9h-11z`} />
      ))}
    </>
  );
});

export function StepReadout(): ReactElement {
  const step = useSessionState((state) => state.frame?.step ?? 0);
  const steps = useSessionState(lastStep);
  const growing = useSessionState(isComputing);
  const timeNs = useSessionState(({ frame }) => frame?.events.at(-1)?.timeNs ?? 0);
  return (
    <p className="readout">
      <span>
        Step {formatNumber(step)} of {formatNumber(steps)}
        {growing && "+"}
      </span>
      <span>{formatTime(timeNs)}</span>
    </p>
  );
}
