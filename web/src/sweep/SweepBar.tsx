import { Play, Square } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../ui/Button.tsx";
import { formatNumber } from "../ui/format.ts";
import type { Sweep } from "./useSweep.ts";

export function SweepBar({ sweep }: { sweep: Sweep }): ReactElement {
  const { done, total, running, start, cancel } = sweep;
  const finished = done === total;
  const runs = `${formatNumber(total)} ${total === 1 ? "run" : "runs"}`;
  return (
    <div className="sweep-bar">
      {!finished && <progress aria-label="Runs made" max={total} value={done} />}
      <span role="status" aria-label="Progress" aria-busy={running && !finished}>
        {finished ? `Finished ${runs}` : `${formatNumber(done)} of ${runs}`}
      </span>
      {!finished && (
        <Button
          tone={running ? "plain" : "primary"}
          icon={running ? Square : Play}
          onClick={running ? cancel : start}
        >
          {running ? "Cancel" : "Run"}
        </Button>
      )}
    </div>
  );
}
