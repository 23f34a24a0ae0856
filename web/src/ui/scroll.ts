// A followed link opens at the top; Back, Forward and a reload return to where the reader was. The
// browser cannot do this itself, since a page's content arrives after its address.
import { onNavigate } from "./route.ts";
import { readStored, writeStored } from "./storage.ts";

/** How far each scrolled part is down, by its selector. */
type Offsets = Record<string, number>;

const KEY = "scroll";
const PAGE = "html";
const MOST_ENTRIES = 100;
/** How long content may take to arrive, and how long an offset must hold to count as reached. */
const WAIT_MS = 10_000;
const HOLD_MS = 400;
const TAKING_OVER = ["wheel", "touchstart", "pointerdown", "keydown"];

const entryId = (): string | undefined => (history.state as { scroll?: string } | null)?.scroll;

/** The page, and the panels that scroll in its place on a wide screen. */
function selectorOf(target: EventTarget | null): string | null {
  if (target === document) return PAGE;
  const isPanel = target instanceof Element && target.matches(".panel");
  return isPanel ? `.${[...target.classList].join(".")}` : null;
}

export function followScrolling(): void {
  const stored = readStored("sessionStorage", KEY) as Record<string, Offsets> | null;
  const entries = new Map(Object.entries(stored ?? {}));
  /** The frame that is awaited while offsets are being restored, or 0. */
  let restoring = 0;

  const stop = (): void => {
    cancelAnimationFrame(restoring);
    restoring = 0;
  };
  const arrive = (): void => {
    stop();
    const offsets = entries.get(entryId() ?? "");
    if (!offsets?.[PAGE]) scrollTo(0, 0);
    if (!offsets) return;
    const began = performance.now();
    let missed = began;
    const restore = (): void => {
      const now = performance.now();
      for (const [selector, top] of Object.entries(offsets)) {
        const part = document.querySelector(selector);
        if (Math.abs((part?.scrollTop ?? 0) - top) < 1) continue;
        part?.scrollTo({ top });
        missed = now;
      }
      const isOver = now - missed > HOLD_MS || now - began > WAIT_MS;
      restoring = isOver ? 0 : requestAnimationFrame(restore);
    };
    restore();
  };
  const record = ({ target }: Event): void => {
    const selector = selectorOf(target);
    if (restoring || !selector) return;
    const id = entryId() ?? Math.random().toString(36).slice(2);
    if (id !== entryId()) history.replaceState({ ...history.state, scroll: id }, "");
    const top = document.querySelector(selector)?.scrollTop ?? 0;
    entries.set(id, { ...entries.get(id), [selector]: top });
  };

  history.scrollRestoration = "manual";
  onNavigate(arrive);
  addEventListener("scroll", record, { capture: true, passive: true });
  for (const type of TAKING_OVER) addEventListener(type, stop, { capture: true, passive: true });
  addEventListener("pagehide", () => {
    writeStored("sessionStorage", KEY, Object.fromEntries([...entries].slice(-MOST_ENTRIES)));
  });
  arrive();
}
