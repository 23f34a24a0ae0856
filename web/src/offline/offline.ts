// The page's side of working offline. `service-worker.ts` is the other.
import { create } from "zustand";
import { notify } from "../ui/notices.ts";

interface OfflineState {
  /** The whole site is in this browser. */
  stored: boolean;
  /** A newer version, stored and waiting to be asked for. */
  update: ServiceWorker | null;
}

const LOOK_EVERY_MS = 1_500;

export const useOffline = create<OfflineState>(() => ({ stored: false, update: null }));

/** True once the page has drawn a step, or is one that draws none. */
function hasSettled(): boolean {
  if (document.querySelector(".stage > svg")) return true;
  return (
    document.querySelector("main:not(.placeholder)") !== null &&
    !document.querySelector(".session-stage, [aria-busy=true]")
  );
}

/** Stores the site, but only once that cannot delay what the visitor came for. */
export function storeForOffline(): void {
  if (!import.meta.env.PROD) return;
  const timer = setInterval(() => {
    if (!hasSettled()) return;
    clearInterval(timer);
    // Plain HTTP, private windows and some frames allow none, and the site then just needs its host.
    register().catch(() => undefined);
  }, LOOK_EVERY_MS);
}

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register("./service-worker.js");
  const look = (): void => {
    const { active, waiting, installing } = registration;
    useOffline.setState({ stored: active !== null, update: active && waiting });
    for (const worker of [installing, waiting]) worker?.addEventListener("statechange", look);
  };
  registration.addEventListener("updatefound", look);
  look();
}

export function applyUpdate(update: ServiceWorker): void {
  const reload = (): void => {
    if (update.state === "activated") location.reload();
  };
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    update.removeEventListener("statechange", reload);
    notify({
      tone: "warning",
      title: "Offchip is open in another tab or window.",
      detail: "Updating now could interrupt it. Close it, then press Update again.",
    });
  };
  update.addEventListener("statechange", reload);
  update.postMessage("take over", [port2]);
}
