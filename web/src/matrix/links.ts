import { formatLink, WORKBENCH } from "../client/link.ts";
import type { MatrixTable } from "../client/protocol/index.ts";
import type { RemoteService } from "../worker/connection.ts";

export interface LinkedTable extends MatrixTable {
  /** By row and column, the cell's run in the workbench, if it can run. */
  links: (string | null)[][];
}

export async function withLinks(core: RemoteService, table: MatrixTable): Promise<LinkedTable> {
  const rows = table.rows.map(({ scenario, cells }) =>
    table.columns.map(async ({ choice, set }, column) => {
      const at = cells[column]?.at;
      if (!at) return null;
      const title = `${scenario.title}: ${choice.label}`;
      const packed = await core.packScenario({
        ...scenario,
        set: { ...scenario.set, ...set },
        title,
      });
      return formatLink({ page: WORKBENCH, packed, at });
    }),
  );
  return { ...table, links: await Promise.all(rows.map((row) => Promise.all(row))) };
}
