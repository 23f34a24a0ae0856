import { CircleCheck, Info, type LucideIcon, ShieldAlert, TriangleAlert } from "lucide-react";
import type { ReactElement } from "react";
import type { CommandResult } from "../client/protocol/index.ts";
import { useSessionState } from "../session/context.ts";
import { reached, type SessionState } from "../session/state.ts";
import { OUTCOMES, type Tone } from "./outcomes.ts";
import "./player.css";

const ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  bad: TriangleAlert,
  alarm: ShieldAlert,
  neutral: Info,
};

const QUIET_BOOT = { headline: "Booted, no alarm", tone: "neutral" } as const;

const QUIET = ["Narration", "Checks"];

/** The latest outcome, until a later command starts to change the machine. */
function standingResult(state: SessionState): CommandResult | undefined {
  const result = reached(state).results.at(-1);
  const step = state.frame?.step ?? 0;
  const overtaken = state.run?.overview.lines.some(
    (start) =>
      start.step > (result?.step ?? 0) && start.step <= step && !QUIET.includes(start.group),
  );
  return overtaken ? undefined : result;
}

export function OutcomeBanner(): ReactElement {
  const result = useSessionState(standingResult);
  return (
    <div role="status" aria-label="Outcome">
      {result && <Banner result={result} />}
    </div>
  );
}

function Banner({ result }: { result: CommandResult }): ReactElement {
  // A recovery checks only what was saved, so its `ok` does not promise correct data.
  const isQuietBoot = result.outcome === "ok" && /^recover\b/i.test(result.command);
  const { headline, tone } = isQuietBoot ? QUIET_BOOT : OUTCOMES[result.outcome];
  const isLesson = useSessionState(({ abridged }) => abridged);
  const Icon = ICONS[tone];
  return (
    <div className="outcome" data-verdict={tone}>
      <Icon aria-hidden />
      <div>
        <strong>{headline}</strong>
        <span>
          {!isLesson && `Line ${result.line}: `}
          <code>{result.command}</code>
        </span>
      </div>
    </div>
  );
}
