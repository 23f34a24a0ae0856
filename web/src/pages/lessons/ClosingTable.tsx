import { type ReactElement, useCallback } from "react";
import { withLinks } from "../../matrix/links.ts";
import { Table } from "../../matrix/Matrix.tsx";
import { useSession, useSessionState } from "../../session/context.ts";
import { Problems } from "../../ui/Problems.tsx";
import { useResult } from "../../ui/useResult.ts";

/** One table of the security matrix, run afresh. */
export default function ClosingTable({ title }: { title: string }): ReactElement {
  const { connection } = useSession();
  const catalog = useSessionState((state) => state.catalog);
  const compute = useCallback(
    () =>
      connection.call(async (core) => {
        const table = await core.matrixTable(title);
        return table && withLinks(core, table);
      }),
    [connection, title],
  );
  const { value, problems = [] } = useResult(compute);
  return (
    <>
      <h3>Every product against every attack</h3>
      <p className="muted">Each cell is a run made just now. Pick one to watch it.</p>
      <Problems problems={problems} />
      {value && catalog && <Table table={value} catalog={catalog} />}
    </>
  );
}
