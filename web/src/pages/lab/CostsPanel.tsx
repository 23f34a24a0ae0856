import { type ReactElement, type ReactNode, useCallback } from "react";
import { COST_WORKLOAD } from "../../client/lab.ts";
import type { Scenario, Unit } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { formatValue } from "../../ui/format.ts";
import { Problems } from "../../ui/Problems.tsx";
import { useResult } from "../../ui/useResult.ts";
import type { Connection } from "../../worker/connection.ts";
import { Promises } from "../../workspace/design/Promises.tsx";

const AGAINST_NONE = `as a multiple of that with no protection, on “${COST_WORKLOAD}”`;

interface CostsPanelProps {
  connection: Connection;
  scenario: Scenario;
  isRefused: boolean;
  children: ReactNode;
}

export function CostsPanel({
  connection,
  scenario,
  isRefused,
  children,
}: CostsPanelProps): ReactElement {
  const metrics = useSessionState(({ run }) => run?.report.metrics);
  const {
    value,
    pending,
    problems = [],
  } = useResult(
    useCallback(() => connection.call((core) => core.lab.costs(scenario)), [connection, scenario]),
  );
  const rows: [string, number | undefined, Unit, string][] = [
    [
      "Metadata in memory",
      metrics?.["memory.metadata_share"],
      "share",
      "Metadata as a share of the data",
    ],
    [
      "Space on chip",
      metrics?.["memory.on_chip_bytes"],
      "bytes",
      "Metadata caches, keys and the root",
    ],
    ["Memory traffic", value?.traffic, "ratio", `Requests to memory, ${AGAINST_NONE}`],
    ["Slowdown", value?.slowdown, "ratio", `Run time, ${AGAINST_NONE}`],
    [
      "Battery",
      value?.battery,
      "joules",
      "The energy of a drain with every cache line dirty, or with the write queue full",
    ],
  ];
  return (
    <section className="panel lab-costs design-result" aria-labelledby="lab-costs">
      <h2 id="lab-costs">Costs and promises</h2>
      {isRefused ? (
        <p className="setting-note">This does not run until it is fixed.</p>
      ) : (
        <>
          <dl aria-label="Costs" aria-busy={pending}>
            {rows.map(([label, amount, unit, help]) => (
              <div key={label} title={help}>
                <dt>{label}</dt>
                <dd>
                  {amount === undefined ? "…" : formatValue(amount, unit)}
                  {unit === "ratio" && amount !== undefined && "×"}
                </dd>
              </div>
            ))}
          </dl>
          <Problems problems={problems} />
          <p className="lab-small">
            Traffic and slowdown are against no protection, on random accesses.
          </p>
          <p className="lab-small">
            These are for memory, not the disk. All but the last two hold while the power stays on.
          </p>
          <Promises />
        </>
      )}
      {children}
    </section>
  );
}
