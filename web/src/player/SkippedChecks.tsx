import type { ReactElement } from "react";
import { useSessionState } from "../session/context.ts";
import "./checks.css";

const MOST_SHOWN = 12;

/** The script's `expect` lines that a timed power cut has left with nothing to check. */
export function SkippedChecks(): ReactElement | null {
  const expectations = useSessionState(({ run }) => run?.report.expectations) ?? [];
  const now = useSessionState(({ frame }) => frame?.step ?? 0);
  const skipped = expectations.filter(({ skipped, step }) => skipped && step <= now);
  if (skipped.length === 0) return null;
  return (
    <section className="checks" aria-label="Skipped by the power cut" tabIndex={0}>
      <div>
        <h3 className="eyebrow">Skipped by the power cut: {skipped.length}</h3>
        <ul>
          {skipped.slice(-MOST_SHOWN).map(({ line, command }) => (
            <li key={line} data-verdict="warning">
              <span>
                Line {line}: <code>{command}</code>
              </span>
              <strong>skipped</strong>
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
