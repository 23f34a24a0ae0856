import type { ReactElement } from "react";
import { centre } from "../layout/geometry.ts";
import { ALARM_DIGITS, type AlarmLayout } from "../layout/step.ts";
import { firstFit, shorten, SMALL, TITLE } from "../layout/text.ts";
import { leaderPath } from "./Packet.tsx";
import { Badge } from "./plain.tsx";

/** A failed check: the two values that differ, large. */
export function AlarmCard({ alarm }: { readonly alarm: AlarmLayout }): ReactElement {
  const { box, check, targets, values } = alarm;
  const { x } = centre(box);
  const room = box.width - 34;
  const sides = [
    { name: "computed", value: values[0], x: x - box.width / 4 - 3 },
    { name: "expected", value: values[1], x: x + box.width / 4 + 3 },
  ];
  return (
    <g className="stage-alarm">
      {targets.map((target, index) => (
        <path key={index} className="stage-leader" d={leaderPath(box, target)} />
      ))}
      <rect className="stage-alarm-card" {...box} rx={9} />
      <Badge at={{ x: box.x + 15, y: box.y + 14 }} sign="failed" />
      <text className="stage-alarm-title" x={box.x + 27} y={box.y + 14} fontSize={TITLE}>
        {firstFit([`Check failed: ${check.subject}`], room, TITLE) ||
          shorten(check.subject, room, TITLE)}
      </text>
      <text className="stage-alarm-value" x={x} y={box.y + 37} fontSize={ALARM_DIGITS + 4}>
        ≠
      </text>
      {sides.map((side) => (
        <g key={side.name}>
          <text className="stage-alarm-value" x={side.x} y={box.y + 38} fontSize={ALARM_DIGITS}>
            {side.value}
          </text>
          <text className="stage-alarm-note" x={side.x} y={box.y + 56} fontSize={SMALL}>
            {side.name}
          </text>
        </g>
      ))}
    </g>
  );
}
