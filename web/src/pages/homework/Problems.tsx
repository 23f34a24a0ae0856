import type { ReactElement } from "react";
import { describeProblem } from "../../client/problem.ts";
import type { Problem } from "../../client/protocol/index.ts";
import { Prose } from "../../ui/Prose.tsx";

export function Problems({ problems = [] }: { problems?: Problem[] }): ReactElement {
  return (
    <>
      {problems.slice(0, 5).map((problem, index) => {
        const { place, cause, fix } = describeProblem(problem);
        return (
          <div key={index} className="problem" role="alert">
            {problem.site.in === "file" && <strong>{place}</strong>}
            <p>
              <Prose text={`${cause} ${fix}`} />
            </p>
          </div>
        );
      })}
    </>
  );
}
