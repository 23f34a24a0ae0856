// A first visit fetches only what its first step needs. The rest of the page follows that step.
import { cloneElement, type ComponentType, type ReactElement, useEffect } from "react";
import { create } from "zustand";
import { notify } from "./notices.ts";

/** True once the page has shown what the visitor came for. */
export const useOpened = create<boolean>(() => false);

/** Waits out two frames, as a stage is measured in one and drawn in the next. */
export function markOpened(): void {
  const open = (): unknown => setTimeout(() => useOpened.setState(true, true));
  requestAnimationFrame(() => requestAnimationFrame(open));
}

export function tellUnfetched(): void {
  notify({
    tone: "error",
    lasting: true,
    title: "Part of the page could not be fetched.",
    detail: "Check the connection, and reload. Your work is kept.",
  });
}

/**
 * Like React's `lazy`, but it fetches only once the page has opened, and shows the result at once
 * where `Suspense` would hold it back. `StandIn` keeps its room meanwhile.
 */
export function later<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  StandIn: ComponentType<Props> = () => null,
): ComponentType<Props> {
  const useLoaded = create<{ View: ComponentType<Props> }>(() => ({ View: StandIn }));
  return function Later(props: Props): ReactElement {
    const opened = useOpened();
    const { View } = useLoaded();
    useEffect(() => {
      if (opened) load().then((loaded) => useLoaded.setState({ View: loaded }), tellUnfetched);
    }, [opened]);
    return <View {...props} />;
  };
}

export interface Triggered {
  /** The button that opens the menu. */
  trigger: ReactElement<{ disabled?: boolean }>;
}

/** Until the menu is there, its button is shown disabled. */
export function laterMenu<Props extends Triggered>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  return later(load, ({ trigger }) => cloneElement(trigger, { disabled: true }));
}
