import { Download } from "lucide-react";
import { type ReactElement, useCallback, useState } from "react";
import { KEEPS } from "../../../client/homework/choice.ts";
import { DATE_ORDERS } from "../../../client/homework/dates.ts";
import { type GradeOptions, gradeSheet, marksCsv } from "../../../client/homework/gradebook.ts";
import { decodeSheet, SHEET_LIMIT_MIB } from "../../../client/homework/sheet.ts";
import type { Marker } from "../../../client/homework/submission.ts";
import { sumOfPoints } from "../../../client/homework/variant.ts";
import type { Assignment } from "../../../client/protocol/index.ts";
import { Button } from "../../../ui/Button.tsx";
import { Dialog } from "../../../ui/Dialog.tsx";
import { download } from "../../../ui/download.ts";
import { bytesOf } from "../../../ui/files.ts";
import { Problems } from "../../../ui/Problems.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import { useResult } from "../../../ui/useResult.ts";
import type { Connection } from "../../../worker/connection.ts";

interface MarksDialogProps {
  assignment: Assignment;
  sheet: File;
  connection: Connection;
  onClose: () => void;
}

const MARK_AFTER_MS = 400;

export function MarksDialog({
  assignment,
  sheet,
  connection,
  onClose,
}: MarksDialogProps): ReactElement {
  const [options, setOptions] = useState<GradeOptions>({});
  const [progress, setProgress] = useState("");
  const mark = useCallback(
    async (signal: AbortSignal) => {
      const marker: Marker = {
        ownerOf: (link) => connection.call((core) => core.homework.ownerOf(link)),
        markLink: (id, link) =>
          connection.call((core) => core.homework.markLink(assignment, id, link)),
      };
      const onProgress = (done: number, all: number): void => {
        signal.throwIfAborted();
        setProgress(` ${done} of ${all} rows`);
      };
      const bytes = await bytesOf(sheet, SHEET_LIMIT_MIB, "Choose the sheet's CSV file.");
      return gradeSheet(decodeSheet(bytes), marker, {
        ...options,
        onProgress,
      });
    },
    [assignment, sheet, connection, options],
  );
  const { value, problems, pending } = useResult(mark, MARK_AFTER_MS);
  const column = (key: "idColumn" | "linkColumn", label: string): ReactElement => (
    <label>
      {label}
      <input
        placeholder="Automatic"
        value={options[key] ?? ""}
        onChange={(event) => setOptions({ ...options, [key]: event.target.value })}
      />
    </label>
  );
  return (
    <Dialog title="Marks" size="large" onClose={onClose}>
      <div className="dialog-body homework-dialog">
        <div className="marks-options">
          {column("idColumn", "Id column")}
          {column("linkColumn", "Link column")}
          <label>
            Of several links, keep the
            <select
              onChange={(event) =>
                setOptions({ ...options, keep: KEEPS[event.target.selectedIndex] })
              }
            >
              {KEEPS.map((keep) => (
                <option key={keep}>{keep}</option>
              ))}
            </select>
          </label>
          <label>
            Dates
            <select
              onChange={(event) =>
                setOptions({ ...options, dates: DATE_ORDERS[event.target.selectedIndex - 1] })
              }
            >
              {["Automatic", ...DATE_ORDERS].map((order) => (
                <option key={order}>{order}</option>
              ))}
            </select>
          </label>
          <Button
            tone="primary"
            icon={Download}
            disabled={pending || !value}
            onClick={() =>
              download(
                `${assignment.name} marks`,
                "csv",
                `\ufeff${marksCsv(assignment, value?.entries ?? [])}`,
              )
            }
          >
            Save as CSV
          </Button>
        </div>
        <p className="muted">
          <Prose text={pending ? `Marking…${progress}` : (value?.summary ?? "")} />
        </p>
        {!pending && <Problems problems={problems} />}
        {!pending && value && value.warnings.length > 0 && (
          <div className="note" data-verdict="warning" role="status" aria-label="To check">
            <strong>Check by hand</strong>
            {value.warnings.map((warning) => (
              <p key={warning}>
                <Prose text={warning} />
              </p>
            ))}
          </div>
        )}
        {!pending && value && (
          <table className="homework-table" data-marks>
            <thead>
              <tr>
                <th scope="col">Id</th>
                <th scope="col">Points of {sumOfPoints(assignment.tasks)}</th>
                <th scope="col">Status</th>
                <th scope="col">Reasons</th>
              </tr>
            </thead>
            <tbody>
              {value.entries.map(({ id, line, tasks, status, reasons }) => (
                <tr key={line}>
                  <th scope="row">{id || `(line ${line})`}</th>
                  <td>{sumOfPoints(tasks)}</td>
                  <td>{status}</td>
                  <td>
                    {reasons.map((reason) => (
                      <p key={reason}>
                        <Prose text={reason} />
                      </p>
                    ))}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Dialog>
  );
}
