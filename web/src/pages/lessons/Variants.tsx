import { type ReactElement, useEffect, useState } from "react";
import { formatLink } from "../../client/link.ts";
import type { Scenario } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { scenesOf, type Variant, variantsOf } from "../../session/scenes.ts";
import { Session } from "../../session/session.ts";
import type { Run } from "../../session/state.ts";
import { formatValue } from "../../ui/format.ts";
import { Prose } from "../../ui/Prose.tsx";
import { inBackground } from "../../worker/connection.ts";
import { OUTCOME_WORDS, settledAfter } from "./answers.ts";
import { linkInto, type OpenLesson } from "./arrival.ts";
import { answersIn, runThrough, withVariant } from "./examine.ts";
import { nameOf } from "./Readouts.tsx";

interface Finding {
  key: string;
  heading: string;
  value: string;
}

const BATTERY = "battery";
const DIED = "Dies before the drain is done";

/** What a run gave, or why it was refused. */
type Findings = Finding[] | string;

/** Its answers and the last value of each metric that it shows; with neither, its outcomes. */
async function findingsOf(session: Session, run: Run): Promise<Finding[]> {
  const metrics = session.state.catalog?.metrics ?? [];
  const flat = run.report.metrics["drain.battery.flat"];
  // A drain that is cut short would otherwise look the cheapest.
  const qualified = (value: string, metric?: string | null): string =>
    flat && metric?.startsWith("drain.") ? `${value}, unfinished` : value;
  const findings = (await answersIn(session, run)).map(({ question, right }) => {
    return {
      key: `line ${question.line}`,
      heading: question.text,
      value: qualified(right, question.metric),
    };
  });
  const asked = run.overview.cues.map((cue) => cue.kind === "ask" && cue.metric);
  for (const metric of metrics.filter(({ key }) => !asked.includes(key))) {
    const { key, unit } = metric;
    const scene = scenesOf(run).findLast((one) => one.metrics.includes(key));
    if (!scene) continue;
    const frame = await session.connection.call((core) =>
      core.runner.frame(settledAfter(scene), null),
    );
    const value = frame.metrics[key];
    if (value === undefined) continue;
    findings.push({
      key,
      heading: nameOf(metric, metrics),
      value: qualified(formatValue(value, unit), key),
    });
  }
  if (findings.length > 0 && flat !== undefined)
    findings.push({ key: BATTERY, heading: "The battery", value: flat ? DIED : "Lasts" });
  if (findings.length > 0) return findings;
  return run.report.results.slice(-3).map(({ line, command, outcome }) => {
    return { key: `line ${line}`, heading: `\`${command}\``, value: OUTCOME_WORDS[outcome] };
  });
}

/** The findings of the lesson as written and then of each variant, as they are computed. */
function useFindings(scenario: Scenario, variants: Variant[]): Findings[] {
  const [rows, setRows] = useState<Findings[]>([]);
  useEffect(() => {
    const session = new Session();
    const compute = async (): Promise<void> => {
      const found: Findings[] = [];
      for (const variant of [undefined, ...variants]) {
        const run = await runThrough(session, withVariant(scenario, variant));
        found.push("overview" in run ? await findingsOf(session, run) : run.cause);
        setRows([...found]);
      }
      session.close();
    };
    if (variants.length > 0) inBackground(compute());
    return () => session.close();
  }, [scenario, variants]);
  return rows;
}

/** The same script under each variant's settings. */
export function Variants({ lesson }: { lesson: OpenLesson }): ReactElement | null {
  const run = useSessionState((state) => state.run);
  const [variants] = useState(() => (run ? variantsOf(run) : []));
  const rows = useFindings(lesson.scenario, variants);
  if (variants.length === 0) return null;
  const all = rows.flatMap((row) => (typeof row === "string" ? [] : row));
  const hasDeath = all.some(({ value }) => value === DIED);
  const columns = all.filter(
    (one, index) =>
      all.findIndex(({ key }) => key === one.key) === index && (hasDeath || one.key !== BATTERY),
  );
  const valueIn = (row: Findings | undefined, column: Finding): string | undefined =>
    typeof row === "string" ? undefined : row?.find(({ key }) => key === column.key)?.value;
  return (
    <>
      <h3>Now try it on another machine</h3>
      <p className="muted">
        Each row is a run of the same script, with what differs from the lesson in bold. Pick one to
        watch it.
      </p>
      <table
        className="variant-table"
        aria-label="Variants"
        aria-busy={rows.length <= variants.length}
      >
        <thead>
          <tr>
            <th scope="col">Machine</th>
            {columns.map(({ key, heading }) => (
              <th key={key} scope="col">
                <Prose text={heading} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {["As in the lesson", ...variants.map(({ label }) => label)].map((label, index) => {
            const row = rows[index];
            return (
              <tr key={index}>
                <th scope="row">
                  <a href={formatLink(linkInto(lesson, index))}>{label}</a>
                </th>
                {typeof row === "object" ? (
                  columns.map((column) => (
                    <td
                      key={column.key}
                      data-heading={column.heading.replaceAll("`", "")}
                      data-differs={valueIn(row, column) !== valueIn(rows[0], column) || undefined}
                    >
                      {valueIn(row, column) ?? "Does not apply"}
                    </td>
                  ))
                ) : (
                  <td colSpan={Math.max(1, columns.length)}>
                    <Prose text={row === undefined ? "Running…" : `It cannot run. ${row}`} />
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}
