// Serves the whole site from this browser's storage. A new version is stored beside the old one, and
// takes over when the last tab closes or the only tab asks.
import { addRoute, precache, type PrecacheEntry } from "workbox-precaching";

// TypeScript cannot hold the page's and a service worker's globals in one project.
interface LastingEvent extends MessageEvent {
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  __WB_MANIFEST: PrecacheEntry[];
  registration: { scope: string };
  clients: {
    claim(): Promise<void>;
    matchAll(options: { includeUncontrolled: boolean }): Promise<{ url: string }[]>;
  };
  skipWaiting(): Promise<void>;
  addEventListener(type: "activate" | "message", listener: (event: LastingEvent) => void): void;
};

precache(self.__WB_MANIFEST);
// The query names a view of the one page, never another file.
addRoute({ ignoreURLParametersMatching: [/./] });

// The first visit's tab can then go offline without a reload.
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

/** Taking over deletes the old version's files, which any other tab may still need. */
async function takeOverIfAlone(refuse: MessagePort | undefined): Promise<void> {
  const { scope } = self.registration;
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  const own = tabs.filter(({ url }) => url.replace(/(index\.html)?([?#].*)?$/, "") === scope);
  if (own.length > 1) refuse?.postMessage("others are open");
  else await self.skipWaiting();
}

self.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(takeOverIfAlone(event.ports[0]));
});
