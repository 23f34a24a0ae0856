// The drive's marks that the shared shapes lack.
import type { ReactElement } from "react";
import { rect, type Rect } from "../../layout/geometry.ts";

/** The trust boundary round a self-encrypting drive's controller. */
export function boundary(box: Rect): ReactElement {
  return <rect key="drive-boundary" className="drive-boundary" {...box} rx={7} />;
}

/** A bar of valid, stale and erased pages, from their shares. */
export function pageBar(key: string, box: Rect, valid: number, erased: number): ReactElement {
  const part = (from: number, to: number): Rect =>
    rect(box.x + from * box.width, box.y, (to - from) * box.width, box.height);
  return (
    <g key={key} className="drive-bar">
      <rect data-pages="valid" {...part(0, valid)} />
      <rect data-pages="stale" {...part(valid, 1 - erased)} />
      <rect data-pages="erased" {...part(1 - erased, 1)} />
    </g>
  );
}
