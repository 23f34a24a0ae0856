import { useCallback, useRef, useSyncExternalStore } from "react";
import { useStore } from "zustand";
import { shallow } from "zustand/shallow";
import type { SessionState } from "../../session/state.ts";
import type { Desk, Opened } from "./desk.ts";

export interface DeskProps extends Opened {
  desk: Desk;
}

/** One value from each variant's session. */
export function useEachVariant<T>(desk: Desk, select: (state: SessionState) => T): T[] {
  const members = useStore(desk.lockstep.members);
  const last = useRef<T[]>([]);
  const subscribe = useCallback(
    (listener: () => void) => {
      const stops = members.map((member) => member.store.subscribe(listener));
      return () => stops.forEach((stop) => stop());
    },
    [members],
  );
  return useSyncExternalStore(subscribe, () => {
    const values = members.map(({ state }) => select(state));
    if (!shallow(values, last.current)) last.current = values;
    return last.current;
  });
}
