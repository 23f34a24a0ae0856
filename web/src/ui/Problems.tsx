import type { ReactElement } from "react";
import { describeProblem } from "../client/problem.ts";
import type { Problem } from "../client/protocol/index.ts";
import { Prose } from "./Prose.tsx";

const MOST_SHOWN = 5;

/** Each refusal with its place, its cause and its fix. */
export function Problems({ problems = [] }: { problems?: readonly Problem[] }): ReactElement {
  return (
    <>
      {problems.slice(0, MOST_SHOWN).map((problem, index) => {
        const { site } = problem;
        const { place, cause, fix } = describeProblem(problem);
        return (
          <div key={index} className="problem" role="alert">
            {place && site.in !== "link" && (
              <strong>{site.in === "field" ? site.key : place}</strong>
            )}
            <p>
              <Prose text={`${cause} ${fix}`} />
            </p>
          </div>
        );
      })}
    </>
  );
}
