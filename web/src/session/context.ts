import { createContext, use } from "react";
import { useStore } from "zustand";
import type { Session } from "./session.ts";
import type { SessionState } from "./state.ts";

/** The session that the player's components show and control. */
export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("This component needs a SessionContext around it.");
  return session;
}

export function useSessionState<T>(select: (state: SessionState) => T): T {
  return useStore(useSession().store, select);
}
