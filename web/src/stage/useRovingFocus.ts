import { useState, type DOMAttributes } from "react";
import type { Place } from "../client/protocol/index.ts";
import { placeKey, type Target } from "./figure.ts";
import { moveFocus } from "./keyboard.ts";

export interface RovingFocus {
  /** The `placeKey` of the stage's one tab stop. */
  readonly tabStop: string | null;
  /** The target that has the keyboard's focus. */
  readonly focused: Target | null;
  readonly handlers: DOMAttributes<SVGSVGElement>;
}

function keyAt(element: EventTarget): string | null {
  if (!(element instanceof Element)) return null;
  return element.closest("[data-place]")?.getAttribute("data-place") ?? null;
}

/** Pointer and keyboard for every element with a `data-place`. */
export function useRovingFocus(
  order: readonly Target[],
  selection: Place | null,
  onSelect: (place: Place | null) => void,
): RovingFocus {
  const [focusKey, setFocusKey] = useState<string | null>(null);
  const selectedKey = selection && placeKey(selection);
  const find = (key: string | null): Target | null =>
    order.find(({ place }) => placeKey(place) === key) ?? null;
  const toggle = (key: string | null): void => {
    onSelect(key === selectedKey ? null : (find(key)?.place ?? null));
  };
  const focused = find(focusKey);
  const stop = focused ?? find(selectedKey) ?? order[0];

  const handlers: DOMAttributes<SVGSVGElement> = {
    onClick: ({ target }) => {
      toggle(keyAt(target));
    },
    // A click must not bring the focus here, or the arrow keys would stop stepping the player.
    onMouseDown: (event) => {
      event.preventDefault();
      const { activeElement } = document;
      if (activeElement instanceof HTMLElement || activeElement instanceof SVGElement) {
        activeElement.blur();
      }
    },
    onFocus: ({ target }) => {
      setFocusKey(keyAt(target));
    },
    onBlur: () => {
      setFocusKey(null);
    },
    onKeyDown: (event) => {
      if (!focused || event.altKey || event.ctrlKey || event.metaKey) return;
      const next = moveFocus(order, focused, event.key);
      if (next) {
        const selector = `[data-place="${CSS.escape(placeKey(next.place))}"]`;
        event.currentTarget.querySelector<SVGElement>(selector)?.focus();
      } else if (event.key === "Enter" || event.key === " ") {
        toggle(focusKey);
      } else if (event.key === "Escape" && selection) {
        onSelect(null);
      } else {
        return;
      }
      event.preventDefault();
      event.stopPropagation();
    },
  };
  return { tabStop: stop ? placeKey(stop.place) : null, focused, handlers };
}
