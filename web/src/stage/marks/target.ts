import type { SVGProps } from "react";
import { placeKey, type Target } from "../figure.ts";

export interface TargetState {
  readonly tabStop: boolean;
  readonly selected: boolean;
  /** This step's event happens here. */
  readonly active: boolean;
}

/** The attributes that let the pointer, the keyboard and a screen reader reach a target. */
export function targetProps(
  { place, name }: Target,
  { tabStop, selected, active }: TargetState,
): SVGProps<SVGGElement> & { "data-place": string; "data-active": true | undefined } {
  return {
    role: "button",
    tabIndex: tabStop ? 0 : -1,
    "aria-label": name,
    "aria-pressed": selected,
    "data-place": placeKey(place),
    "data-active": active || undefined,
  };
}
