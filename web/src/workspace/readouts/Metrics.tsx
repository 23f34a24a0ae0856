import { type ReactElement, useState } from "react";
import { useSessionState } from "../../session/context.ts";
import { formatValue, plainText } from "../../ui/format.ts";
import { Prose } from "../../ui/Prose.tsx";
import { type Breakdown, breakDown } from "./breakdown.ts";
import { MetricChart } from "./MetricChart.tsx";

/** Every metric as it stands at this step. A click on one opens its chart over the whole run. */
export default function Metrics(): ReactElement {
  const declared = useSessionState(({ catalog }) => catalog?.metrics) ?? [];
  const values = useSessionState(({ frame }) => frame?.metrics) ?? {};
  const final = useSessionState(({ run }) => run?.report.metrics) ?? {};
  const notes = useSessionState(({ run }) => run?.report.notes) ?? [];
  const bottleneck = useSessionState(({ run }) => run?.report.bottleneck);
  const [charted, setCharted] = useState(["memory.requests"]);
  const toggle = (key: string): void =>
    setCharted(
      charted.includes(key) ? charted.filter((other) => other !== key) : [...charted, key],
    );

  // Rows come from the whole run, so that none appears or vanishes during playback.
  const groups = breakDown(declared, { ...final, ...values });
  return (
    <div className="metrics">
      {bottleneck && (
        <div>
          <h2 className="eyebrow">Bottleneck of the whole run</h2>
          <p>{bottleneck.text}</p>
        </div>
      )}
      {[...groups].map(([group, breakdowns]) => (
        <div key={group}>
          <h2 className="eyebrow">{group}</h2>
          {breakdowns.map(({ total, parts: all }) => {
            const value = values[total.key];
            const parts = all.filter(({ key }) => final[key] || values[key]);
            return (
              <div key={total.key}>
                <button
                  type="button"
                  className="metric"
                  title={plainText(total.help)}
                  aria-expanded={charted.includes(total.key)}
                  onClick={() => toggle(total.key)}
                >
                  <span>{total.label}</span>
                  <strong>{value === undefined ? "–" : formatValue(value, total.unit)}</strong>
                </button>
                {charted.includes(total.key) && <MetricChart total={total} parts={parts} />}
                <Parts total={total} parts={parts} values={values} />
              </div>
            );
          })}
        </div>
      ))}
      {notes.map((note) => (
        <p key={note} className="muted">
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}

function Parts({
  total,
  parts,
  values,
}: Breakdown & { values: Record<string, number> }): ReactElement {
  const whole = values[total.key] || 1;
  return (
    <ul className="metric-parts">
      {parts.map(({ key, label, help, unit, data }) => (
        <li key={key} data-kind={data ?? "control"} title={plainText(help)}>
          <span>{label}</span>
          <svg aria-hidden>
            <rect
              width={`${Math.min((values[key] ?? 0) / whole, 1) * 100}%`}
              height="100%"
              rx={2}
            />
          </svg>
          <span>{formatValue(values[key] ?? 0, unit)}</span>
        </li>
      ))}
    </ul>
  );
}
