import { type ReactElement, useCallback } from "react";
import { useStore } from "zustand";
import { Dialog } from "../../../ui/Dialog.tsx";
import { Problems } from "../../../ui/Problems.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import { useResult } from "../../../ui/useResult.ts";
import { CopyLink } from "../CopyLink.tsx";
import { counted } from "../words.ts";
import { type Folder, standingOf, STANDINGS } from "./folder.ts";

export function HandInDialog({
  folder,
  onClose,
}: {
  folder: Folder;
  onClose: () => void;
}): ReactElement {
  const pages = useStore(folder.store);
  const { value: link, problems } = useResult(
    useCallback(() => folder.linkTo(pages), [folder, pages]),
  );
  return (
    <Dialog title="Hand in" onClose={onClose}>
      <div className="dialog-body homework-dialog">
        <table className="homework-table">
          <tbody>
            {folder.variant.tasks.map((task) => {
              const { label, tone } = standingOf(task, pages.get(task));
              return (
                <tr key={task.name}>
                  <th scope="row">{task.source.scenario.title}</th>
                  <td>{counted(task.points, "point")}</td>
                  <td data-verdict={tone}>{label}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
        {[...pages]
          .filter(([task, page]) => standingOf(task, page) === STANDINGS.unreadable)
          .map(([task, { judgement }]) => (
            <div key={task.name} className="problem" role="alert">
              <strong>{task.source.scenario.title}</strong>
              <p>
                <Prose text={`${judgement?.reason} As it is, it earns no points.`} />
              </p>
            </div>
          ))}
        <p>
          Nothing has been sent. Paste this link where your course asks for it. It holds the work of{" "}
          <strong>{folder.id}</strong> as it is now, so after a change you need a new one.
        </p>
        <Problems problems={problems} />
        {link && <CopyLink key={link} link={link} />}
      </div>
    </Dialog>
  );
}
