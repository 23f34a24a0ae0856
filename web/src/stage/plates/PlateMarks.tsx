// Paints a plate.
import type { ReactElement, SVGProps } from "react";
import { centre, union, inset } from "../layout/geometry.ts";
import { SMALL, textWidth } from "../layout/text.ts";
import { roundedPath } from "../layout/wires.ts";
import { LabelMark } from "../marks/plain.tsx";
import { VALUE_SIZE } from "./operands.ts";
import type { ByteRow, Chip, Line, Plate, Pointable } from "./plate.ts";
import "./plate.css";

export interface Hands {
  /** The value that the user points at. */
  readonly pointed: Pointable | null;
  readonly onPoint: (value: Pointable | null) => void;
  /** Without it, nothing can be attacked. */
  readonly onAttack?: ((script: string) => void) | undefined;
}

type GroupProps = SVGProps<SVGGElement> & Record<`data-${string}`, unknown>;

function pointing(value: Pointable | undefined, hands: Hands | undefined): GroupProps {
  if (!value || !hands) return {};
  const [enter, leave] = [(): void => hands.onPoint(value), (): void => hands.onPoint(null)];
  return {
    "data-pointed": value.value === hands.pointed?.value || undefined,
    "data-secret": value.secret || undefined,
    "data-stop": true,
    role: "group",
    tabIndex: -1,
    "aria-label": `${value.name}. ${value.origin}`,
    onPointerEnter: enter,
    onPointerLeave: ({ pointerType }) => pointerType === "mouse" && leave(),
    onFocus: enter,
    onBlur: leave,
  };
}

function attacking(script: string | undefined, name: string, hands: Hands | undefined): GroupProps {
  const act = hands?.onAttack;
  if (!script || !act) return {};
  return {
    "data-stop": true,
    role: "button",
    tabIndex: -1,
    "aria-label": `Flip a bit of ${name}`,
    onClick: ({ detail }) => detail < 2 && act(script),
    onKeyDown: ({ key, repeat }) => key === "Enter" && !repeat && act(script),
  };
}

function ChipMark({ chip, hands }: { chip: Chip; hands: Hands | undefined }): ReactElement {
  const { box, look, kind, title, text, changed, active, pointable } = chip;
  const { x, y } = centre(box);
  const isValue = look === "value" || look === "faint";
  const fitted = textWidth(text, VALUE_SIZE, "mono") < box.width - 3 ? VALUE_SIZE : SMALL;
  const apart = title !== "" && text !== "" ? 7.5 : 0;
  return (
    <g
      className="plate-chip"
      data-look={look}
      data-kind={changed ? "attack" : kind}
      data-active={active || undefined}
      {...pointing(pointable, hands)}
      {...attacking(pointable?.attack, `${title} ${text}`, hands)}
    >
      <rect {...box} rx={6} />
      {title !== "" && (
        <text
          className="plate-title"
          x={x}
          y={y - apart}
          fontSize={isValue ? SMALL : VALUE_SIZE + 1}
        >
          {title}
        </text>
      )}
      {/* Keeps the two apart for assistive software. */}{" "}
      {text !== "" && (
        <text className="plate-text" x={x} y={y + apart} fontSize={isValue ? fitted : SMALL}>
          {text}
        </text>
      )}
    </g>
  );
}

function RowMark({ row, hands }: { row: ByteRow; hands: Hands | undefined }): ReactElement | null {
  const { kind, bytes, faint, active, pointable } = row;
  if (bytes.length === 0) return null;
  return (
    <g
      className="plate-row"
      data-kind={kind}
      data-faint={faint || undefined}
      data-active={active || undefined}
      {...pointing(pointable, hands)}
    >
      <rect
        className="plate-halo"
        {...inset(bytes.map(({ box }) => box).reduce(union), -2)}
        rx={5}
      />
      {bytes.map(({ box, hex, letter, changed, attack }, index) => {
        const { x, y } = centre(box);
        const size = box.width > 21 && letter === null ? VALUE_SIZE : SMALL;
        const name = `byte ${/byte (\d+)/.exec(attack ?? "")?.[1]}, ${hex}`;
        return (
          <g
            key={index}
            className="plate-byte"
            data-kind={changed ? "attack" : undefined}
            {...attacking(attack, name, hands)}
          >
            <rect {...box} rx={3} />
            {letter !== null && (
              <text className="plate-letter" x={x} y={y - 6.5} fontSize={VALUE_SIZE + 2}>
                {letter}
              </text>
            )}
            <text x={x} y={letter === null ? y : y + 9} fontSize={size}>
              {hex}
            </text>
          </g>
        );
      })}
    </g>
  );
}

function LineMark({ line: { points, kind, look, active } }: { line: Line }): ReactElement {
  const [before, end] = [points.at(-2), points.at(-1)];
  const degrees = before && end && (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
  return (
    <g className="plate-line" data-look={look} data-kind={kind} data-active={active || undefined}>
      <path d={roundedPath(points, 4)} />
      {look === "arrow" && (
        <path
          className="plate-head"
          d="M0.5,0l-6.5,-4v8Z"
          transform={`translate(${end?.x},${end?.y}) rotate(${degrees})`}
        />
      )}
    </g>
  );
}

export function PlateMarks({ plate, hands }: { plate: Plate; hands?: Hands }): ReactElement {
  return (
    <>
      {plate.zones.map(({ boxes: [box], trusted, path, open }, index) => {
        const className = trusted ? "stage-chip" : "plate-outside";
        return path ? (
          <path key={index} className={className} d={path} />
        ) : (
          <rect key={index} className={className} data-open={open} {...box} rx={11} />
        );
      })}
      <g className="plate-words" aria-hidden>
        {plate.lines.map((line, index) => (
          <LineMark key={index} line={line} />
        ))}
        {plate.tiles.map(({ box, kind, faint }, index) => (
          <rect
            key={index}
            className="plate-tile"
            data-kind={kind}
            data-faint={faint || undefined}
            {...box}
            rx={Math.min(2, box.width / 4)}
          />
        ))}
        {plate.labels.map((label, index) => (
          <LabelMark key={index} label={label} />
        ))}
      </g>
      {plate.chips.map((chip, index) => (
        <ChipMark key={index} chip={chip} hands={hands} />
      ))}
      {plate.rows.map((row, index) => (
        <RowMark key={index} row={row} hands={hands} />
      ))}
    </>
  );
}
