// What lies under and around a panel's marks: its grid, its levels and its labels.
import { type ReactElement, use } from "react";
import type { Overlay } from "../client/study/paper.ts";
import { InkContext, shorten } from "./ink.ts";
import { type PlotProps, round, xAt, yAt } from "./marks.tsx";
import { isOnScale } from "./scales.ts";

type FrameProps = Pick<PlotProps, "chart" | "layout" | "box">;

export function Frame({ chart, layout, box, title }: FrameProps & { title: string }): ReactElement {
  const { colour, em } = use(InkContext);
  const { parity } = chart.y;
  const rule = (share: number): string => `M${round(box.x)} ${yAt(box, share)}h${round(box.width)}`;
  const level = layout.y.place(parity ?? NaN);
  const bottom = yAt(box, 0);
  return (
    <g>
      {title && (
        <text x={xAt(box, 0.5)} y={round(box.y - 0.6 * em)} textAnchor="middle" fontWeight={600}>
          {shorten(title, box.width, em)}
        </text>
      )}
      {chart.kind !== "heatmap" && (
        <>
          {layout.y.ticks.map(({ at, label }) => (
            <g key={at}>
              <path d={rule(at)} stroke={colour("border")} />
              {box.x === layout.boxes[0]?.x && (
                <text x={round(box.x - em / 2)} y={yAt(box, at)} dy="0.35em" textAnchor="end">
                  {label}
                </text>
              )}
            </g>
          ))}
          <path d={rule(0)} stroke={colour("border-strong")} />
          {isOnScale(level) && <path d={rule(level)} stroke={colour("text-muted")} />}
        </>
      )}
      {layout.x.labels.map(({ at, lines }) => (
        <g key={at} transform={`translate(${xAt(box, at)} ${bottom})`}>
          <path d="M0 0v4" stroke={colour("border-strong")} />
          {lines.map((line, index) =>
            layout.x.slanted ? (
              <text key={index} transform={`translate(4 ${em}) rotate(-45)`} textAnchor="end">
                {line}
              </text>
            ) : (
              <text key={index} y={round((1.35 + 1.2 * index) * em)} textAnchor="middle">
                {line}
              </text>
            ),
          )}
        </g>
      ))}
    </g>
  );
}

export function Levels({ layout, box, marks }: FrameProps & Pick<Overlay, "marks">): ReactElement {
  const { colour, em } = use(InkContext);
  const placed = marks
    .filter(({ value }) => isOnScale(layout.y.place(value)))
    .map(({ label, value }) => ({ label, y: yAt(box, layout.y.place(value)) }));
  return (
    <g pointerEvents="none">
      {placed.map(({ label, y }, index) => {
        const crowded =
          y < box.y + em || placed.some((other) => other.y < y && other.y > y - 1.4 * em);
        const text = { x: round(box.x + em / 2), y: round(y + (crowded ? 1.1 : -0.4) * em) };
        const words = shorten(label, box.width - em, em);
        return (
          <g key={index}>
            <path
              d={`M${round(box.x)} ${y}h${round(box.width)}`}
              stroke={colour("text")}
              strokeDasharray="5 4"
            />
            <text
              {...text}
              stroke={colour("surface")}
              strokeWidth={3}
              strokeLinejoin="round"
              aria-hidden
            >
              {words}
            </text>
            <text {...text}>{words}</text>
          </g>
        );
      })}
    </g>
  );
}
