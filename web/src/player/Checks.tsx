import { Check as Tick, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Check } from "../client/protocol/index.ts";
import { useSessionState } from "../session/context.ts";
import "./checks.css";

const MOST_SHOWN = 12;

/** The comparisons that the hardware has made so far for the access in progress. */
export function Checks(): ReactElement | null {
  const events = useSessionState(({ frame }) => frame?.events) ?? [];
  const unit = events.at(-1)?.unit;
  const checks = events.flatMap((event) =>
    event.unit === unit && event.check ? [{ step: event.step, ...event.check }] : [],
  );
  if (checks.length === 0) return null;
  return (
    <section className="checks" aria-label="Checks" tabIndex={0}>
      <div>
        <h3 className="eyebrow">Checks in this access</h3>
        <ul>
          {checks.slice(-MOST_SHOWN).map((check) => (
            <li key={check.step} data-passed={check.passed}>
              <span>{check.subject}</span>
              {check.passed ? (
                <Tick role="img" aria-label="passed" />
              ) : (
                <X role="img" aria-label="failed" />
              )}
              {!check.passed && <Mismatch check={check} />}
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function Mismatch({ check }: { check: Check }): ReactElement {
  return (
    <dl>
      <dt>Computed</dt>
      <dd>{check.computed}</dd>
      <dt>Expected</dt>
      <dd>{check.expected}</dd>
    </dl>
  );
}
