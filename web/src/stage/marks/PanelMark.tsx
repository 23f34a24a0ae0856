import type { ReactElement } from "react";
import type { DataKind } from "../../client/protocol/index.ts";
import type { Panel } from "../figure.ts";
import type { Rect } from "../layout/geometry.ts";
import { targetProps, type TargetState } from "./target.ts";

interface Props extends TargetState {
  readonly panel: Panel;
  /** The kind of data that this step handles, which colours the panel while it is active. */
  readonly eventKind: DataKind;
}

export function panelRadius({ width, height }: Rect): number {
  return Math.min(7, width / 4, height / 4);
}

export function PanelMark({ panel, eventKind, ...state }: Props): ReactElement {
  return (
    <g
      className="stage-panel"
      data-look={panel.look}
      data-kind={state.active ? eventKind : panel.kind}
      {...targetProps(panel, state)}
    >
      <rect {...panel.box} rx={panelRadius(panel.box)} />
    </g>
  );
}
