import { useEffect, useState } from "react";
import { onNavigate } from "./route.ts";

/** The fragment as the reader last navigated to it. The page's own rewriting does not change it. */
export function useFragment(): { fragment: string; visit: number } {
  const [arrival, setArrival] = useState({ fragment: location.hash, visit: 0 });
  useEffect(
    () =>
      onNavigate(() => setArrival(({ visit }) => ({ fragment: location.hash, visit: visit + 1 }))),
    [],
  );
  return arrival;
}
