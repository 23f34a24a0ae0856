import type { ReactElement } from "react";
import { describePlace } from "../../client/problem.ts";
import type { Problem } from "../../client/protocol/index.ts";
import { Prose } from "../../ui/Prose.tsx";

export function Problems({ problems }: { problems: readonly Problem[] }): ReactElement {
  return (
    <>
      {problems.map(({ site, cause, fix }, index) => (
        <div key={index} className="study-note" data-verdict="bad" role="alert">
          <strong>{site.in === "field" ? site.key : describePlace(site)}</strong>
          <p>
            <Prose text={`${cause} ${fix}`} />
          </p>
        </div>
      ))}
    </>
  );
}
