import { type RefCallback, useCallback, useState } from "react";

/** The width of the element that gets the ref, for drawings made to measure. */
export function useWidth(): [RefCallback<Element>, number] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: Element) => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setWidth(entry.contentRect.width);
    });
    observer.observe(element);
    return (): void => {
      observer.disconnect();
    };
  }, []);
  return [ref, width];
}
