import type { ReactElement } from "react";
import { describeProblem } from "../client/problem.ts";
import type { Problem } from "../client/protocol/index.ts";
import { useSessionState } from "../session/context.ts";
import { Button } from "../ui/Button.tsx";
import { Prose } from "../ui/Prose.tsx";
import { describeChanges } from "../ui/settings.ts";
import { useWorkspace, useWorkspaceState } from "./context.ts";

interface ProblemNoteProps {
  problem: Problem;
  /** True under the field that it is about, where naming the place would be noise. */
  atField?: boolean;
}

export function ProblemNote({ problem, atField = false }: ProblemNoteProps): ReactElement {
  const workspace = useWorkspace();
  const catalog = useSessionState((state) => state.catalog);
  const set = useWorkspaceState(({ work }) => work?.scenario.set) ?? {};
  const { place, cause, fix } = describeProblem(problem);
  const { site, remedy } = problem;
  const key = site.in === "setting" && Object.hasOwn(set, site.key) ? site.key : null;
  // A setting that does not exist has no field, so this is the only way to be rid of it.
  const unknown = key !== null && !catalog?.settings.some((info) => info.key === key);
  const removal = key === null ? {} : { [key]: null };
  return (
    <div className="problem" role="alert">
      {!atField && place && <strong>{place}</strong>}
      <p>
        <Prose text={`${cause} ${fix}`} />
      </p>
      {catalog && Object.keys(remedy).length > 0 && (
        <Button onClick={() => workspace.changeSettings({ ...(unknown && removal), ...remedy })}>
          Set {describeChanges(catalog, remedy, " to ")}
        </Button>
      )}
      {key !== null && !atField && (
        <Button onClick={() => workspace.changeSettings(removal)}>
          {unknown ? "Remove it" : "Reset it"}
        </Button>
      )}
    </div>
  );
}
