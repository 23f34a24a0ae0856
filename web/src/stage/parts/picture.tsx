// A picture in memory as an attacker finds it, under each kind of encryption.
import { range } from "d3";
import type { ReactElement } from "react";
import type { DataKind, PicturePanel, PictureView } from "../../client/protocol/index.ts";
import { merge, wholePart, type Figure } from "../figure.ts";
import { around, centre, cutLeft, cutTop, gridCell, type Rect } from "../layout/geometry.ts";
import { label } from "../shapes/label.ts";
import { titledPanel } from "../shapes/panel.ts";
import type { StageModule } from "./part.ts";
import "../marks/bitmap.css";

const NOTES = ["the picture, as the attacker sees it", "to the attacker"];
const LINE = 15;
const GAP = 5;
const DARKEST = 7;

interface Bitmap {
  readonly name: string;
  /** A square, row by row, one digit to a pixel. */
  readonly digits: string;
  readonly darkest: number;
  readonly kind: DataKind;
}

/** One path for each shade, which keeps thousands of pixels down to a few elements. */
function bitmap({ name, digits, darkest, kind }: Bitmap, box: Rect): ReactElement {
  const side = Math.sqrt(digits.length);
  const paths = range(darkest + 1).map(() => "");
  Array.from(digits, Number).forEach((shade, pixel) => {
    paths[shade] += `M${String(pixel % side)} ${String(Math.floor(pixel / side))}h1v1h-1z`;
  });
  const transform = `translate(${[box.x, box.y].join()}) scale(${String(box.width / side)})`;
  return (
    <g key={name} className="stage-bitmap" data-kind={kind} data-name={name} transform={transform}>
      <rect width={side} height={side} />
      {paths.map(
        (path, shade) => shade > 0 && <path key={shade} d={path} opacity={shade / darkest} />,
      )}
    </g>
  );
}

function captioned(image: Bitmap, wordings: readonly string[], box: Rect): Figure {
  const [square, foot] = cutTop(box, box.width);
  return { art: [bitmap(image, square)], labels: [label(foot, wordings, { align: "middle" })] };
}

/** The bytes, and below or beside them the tiles that the latest picture changed. */
function panel({ title, own, data, pixels, changed }: PicturePanel, box: Rect): Figure {
  const [head, body] = cutTop(box, LINE + 2);
  const beside = Math.min((body.width - GAP) / 2, body.height - LINE);
  const below = Math.min(body.width, body.height / 2 - LINE);
  const [first, second] =
    beside >= below ? cutLeft(body, body.width / 2) : cutTop(body, body.height / 2);
  const side = Math.max(0, beside, below);
  const frame = (half: Rect): Rect => ({
    ...around(centre(half), { width: side, height: side + LINE }),
    y: half.y,
  });
  const wordings = own ? [`${title} (this machine)`, `${title} (this)`, title] : [title];
  const bytes = { name: title, digits: pixels, darkest: DARKEST, kind: data };
  const tiles = { name: `${title}, changed`, digits: changed, darkest: 1, kind: "attack" } as const;
  return merge([
    { labels: [label(head, wordings, { align: "middle", tone: "kind", kind: data })] },
    captioned(bytes, ["its bytes", "bytes"], frame(first)),
    captioned(tiles, ["what changed", "changed"], frame(second)),
  ]);
}

function panels(view: PictureView, box: Rect): Figure {
  const grid = { count: view.panels.length, columns: view.panels.length, gap: 12 };
  const whole = { place: wholePart("picture"), box, name: "The picture", look: "region" } as const;
  const figures = view.panels.map((one, index) => panel(one, gridCell(box, grid, index)));
  return merge([{ panels: [whole] }, ...figures]);
}

/** While there is a picture, it is how memory is drawn. */
export const picture: StageModule = {
  adjust: (part, { frame: { stage } }) => {
    const view = stage.picture;
    if (!view || part.id !== "memory") return part;
    const heading = { part: part.id, titles: part.titles, notes: NOTES };
    return { ...part, draw: (box) => titledPanel(heading, box, (inside) => panels(view, inside)) };
  },
};
