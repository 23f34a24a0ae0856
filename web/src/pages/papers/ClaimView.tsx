import {
  ArrowRight,
  Check,
  Ellipsis,
  Equal,
  SlidersHorizontal,
  TriangleAlert,
  X,
} from "lucide-react";
import type { ReactElement } from "react";
import {
  type Category,
  categoryOf,
  describeRange,
  type Judged,
} from "../../client/study/standing.ts";
import { Prose } from "../../ui/Prose.tsx";
import { ClaimRange } from "./ClaimRange.tsx";

const BADGES = {
  predicted: { Icon: Check, verdict: "good", one: "holds, predicted", many: "hold, predicted" },
  calibrated: {
    Icon: SlidersHorizontal,
    verdict: "neutral",
    one: "holds, calibrated",
    many: "hold, calibrated",
  },
  "same-direction": {
    Icon: ArrowRight,
    verdict: "warning",
    one: "same direction",
    many: "same direction",
  },
  misses: { Icon: X, verdict: "bad", one: "misses", many: "miss" },
  error: { Icon: TriangleAlert, verdict: "warning", one: "no value", many: "no value" },
  given: { Icon: Equal, verdict: "neutral", one: "given", many: "given" },
  pending: { Icon: Ellipsis, verdict: "neutral", one: "waiting", many: "waiting" },
};

export function Badge({ category, count }: { category: Category; count?: number }): ReactElement {
  const { Icon, verdict, one, many } = BADGES[category];
  return (
    <span className="claim-status" data-verdict={verdict}>
      <Icon aria-hidden /> {count} {(count ?? 1) === 1 ? one : many}
    </span>
  );
}

export function Remark({ label, text }: { label: string; text: string }): ReactElement | null {
  if (!text) return null;
  return (
    <p className="claim-remark">
      <b>{label}: </b>
      <Prose text={text} />
    </p>
  );
}

export function ClaimView({ judged }: { judged: Judged }): ReactElement {
  const { claim, status, paper, ours, range } = judged;
  const settled = [judged, ...range].every((verdict) => verdict.status !== "pending");
  const fallsShort = status === "misses" || status === "same-direction";
  return (
    <li>
      <p>
        <Badge category={categoryOf(judged)} /> <Prose text={claim.text} />
      </p>
      <p className="claim-values">
        <span>
          {claim.derived ? "Derived from the paper" : "Paper"} <b>{paper}</b>
        </span>
        <span>
          Ours <b>{ours || "…"}</b>
        </span>
        {status !== "input" && <span>Grade: {claim.grade}</span>}
      </p>
      <Remark label="Derivation" text={claim.derived} />
      <Remark label="Why it is given" text={claim.given} />
      {fallsShort && <Remark label="Why" text={claim.cause} />}
      {settled && range.length > 0 && (
        <>
          <ClaimRange judged={judged} />
          <details className="claim-remark">
            <summary>Ours at other values of the free parameters</summary>
            {describeRange(judged).map((line) => (
              <p key={line}>{line}</p>
            ))}
          </details>
        </>
      )}
    </li>
  );
}
