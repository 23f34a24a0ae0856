import { type RefCallback, useCallback, useState } from "react";

const NONE = { width: 0, height: 0 };

/** The size of the element that gets the ref, for drawings made to measure. It is zero at first. */
export function useSize(): [RefCallback<Element>, typeof NONE] {
  const [size, setSize] = useState(NONE);
  const ref = useCallback((element: Element) => {
    const observer = new ResizeObserver(([entry]) => {
      const { width, height } = entry?.contentRect ?? NONE;
      setSize({ width, height });
    });
    observer.observe(element);
    return (): void => observer.disconnect();
  }, []);
  return [ref, size];
}
