import { sort, sum } from "d3";
import type { ReactElement } from "react";
import type { RequestHistory } from "../../client/protocol/index.ts";
import { useSession, useSessionState } from "../../session/context.ts";
import { formatNumber, formatTime } from "../../ui/format.ts";
import { Distribution } from "./Distribution.tsx";
import { describe, OccupancyChart, ResponseChart } from "./OverTime.tsx";
import "./requests.css";

const LISTED = 5;

function Slowest({ groups }: RequestHistory): ReactElement {
  const session = useSession();
  const step = useSessionState((state) => state.step);
  const slowest = sort(groups, (group) => -group.slowest.responseNs).slice(0, LISTED);
  return (
    <ul className="slow-requests" aria-label="Slow requests">
      {slowest.map(({ slowest: request }) => (
        <li key={request.step}>
          <button
            type="button"
            className="metric"
            aria-current={request.step === step ? "step" : undefined}
            onClick={() => session.seek(request.step)}
          >
            <span>{describe(request)}</span>
            <strong>{formatTime(request.responseNs)}</strong>
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The block requests of the whole run. A click on one goes to its step. */
export default function Requests(): ReactElement {
  const history = useSessionState(({ run }) => run?.overview.requests);
  if (!history) return <p className="muted">No block request has finished yet.</p>;
  const { groups, bins } = history;
  const count = sum(groups, (group) => group.count);
  const mean = sum(groups, (group) => group.meanNs * group.count) / count;
  const each = groups[0]?.count ?? 1;
  return (
    <div className="requests">
      <p className="muted">
        {formatNumber(count)} {count === 1 ? "request" : "requests"}, {formatTime(mean)} on average.
      </p>
      <h2 className="eyebrow">Response time</h2>
      <ResponseChart groups={groups} />
      <p className="requests-key muted">
        <span data-request="read">● read</span> <span data-request="write">◆ write</span>
        {each > 1 && ` · each is the slowest of ${formatNumber(each)}; the line is their mean`}
      </p>
      {groups.some(({ occupancy }) => occupancy > 0) && (
        <>
          <h2 className="eyebrow">Write buffer in use</h2>
          <OccupancyChart groups={groups} />
        </>
      )}
      <h2 className="eyebrow">Distribution</h2>
      <Distribution bins={bins} />
      <h2 className="eyebrow">Slow requests</h2>
      <Slowest {...history} />
    </div>
  );
}
