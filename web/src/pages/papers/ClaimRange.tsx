// How far our value moves over the free parameters, against the values that agree with the paper.
import { scaleLinear } from "d3";
import type { CSSProperties, ReactElement } from "react";
import { formatLike, formatQuantity } from "../../client/study/quantity.ts";
import type { Judged } from "../../client/study/standing.ts";

/** A row for each value that the claim reads, all on one scale. Nothing, if none of them moves. */
export function ClaimRange({ judged }: { judged: Judged }): ReactElement | null {
  const { claim, values, targets, range, unit } = judged;
  const rows = values.map((ours, n) => {
    const tried = [ours, ...range.flatMap((trial) => trial.values[n] ?? [])];
    const [low, high] = [Math.min(...tried), Math.max(...tried)];
    return { name: claim.rising?.values[n] ?? "", ours, tried, low, high, target: targets[n] };
  });
  if (rows.every(({ low, high }) => low === high)) return null;
  const ends = [...rows, ...targets]
    .flatMap(({ low, high }) => [low, high])
    .filter(Number.isFinite);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const margin = (most - least) / 20;
  const x = scaleLinear([least - margin, most + margin], [0, 100]);
  const place = (value: number): number =>
    x(Math.min(Math.max(value, least - margin), most + margin));
  const span = (from: number, to = from): CSSProperties => ({
    left: `${place(from)}%`,
    right: `${100 - place(to)}%`,
  });
  const [model] = targets;
  const show = (value: number): string =>
    model ? formatLike(value, model) : formatQuantity(value, unit);
  return (
    <div className="claim-range">
      {rows.map(({ name, ours, tried, low, high, target }) => (
        <div key={name}>
          <span>{name || "Range"}</span>
          <span className="range-track" aria-hidden>
            {target && <i className="range-agrees" style={span(target.low, target.high)} />}
            <i className="range-span" style={span(low, high)} />
            {tried.map((value, n) => (
              <i key={n} className="range-tried" style={span(value)} />
            ))}
            {target && <i className="range-paper" style={span(target.value)} />}
            <i className="range-ours" style={span(ours)} />
          </span>
          <span>{[...new Set([low, high].map(show))].join(" to ")}</span>
        </div>
      ))}
    </div>
  );
}

export function RangeKey(): ReactElement {
  const marks = {
    ours: "ours",
    span: "its range over the free parameters",
    paper: "the paper's value",
    agrees: "values that agree with it",
  };
  return (
    <p className="range-key muted">
      {Object.entries(marks).map(([mark, meaning]) => (
        <span key={mark}>
          <span className="range-track" aria-hidden>
            <i className={`range-${mark}`} />
          </span>
          {meaning}
        </span>
      ))}
    </p>
  );
}
