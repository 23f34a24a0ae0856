import { Check, Send, UserRound } from "lucide-react";
import { type ReactElement, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import type { Task } from "../../../client/protocol/index.ts";
import { AppHeader } from "../../../header/AppHeader.tsx";
import { playerShortcuts } from "../../../player/keys.ts";
import { Player } from "../../../player/Player.tsx";
import { SessionStage } from "../../../player/SessionStage.tsx";
import { SessionContext } from "../../../session/context.ts";
import { Button } from "../../../ui/Button.tsx";
import { useShortcuts } from "../../../ui/shortcuts.ts";
import { readStored, writeStored } from "../../../ui/storage.ts";
import { useView } from "../../../ui/view.ts";
import type { Connection } from "../../../worker/connection.ts";
import { WorkspaceContext } from "../../../workspace/context.ts";
import { DetailsPanel } from "../../../workspace/DetailsPanel.tsx";
import { inspectSelection, showTab } from "../../../workspace/tab.ts";
import type { Source } from "../source.ts";
import { TaskBench } from "./bench.ts";
import { Folder, standingOf } from "./folder.ts";
import { HandInDialog } from "./HandInDialog.tsx";
import { TaskPanel } from "./TaskPanel.tsx";
import "../../../workspace/workspace.css";
import "./desk.css";

interface DeskProps {
  source: Source;
  id: string;
  connection: Connection;
  /** Absent when the id is a link's. */
  onLeave?: () => void;
}

export default function Desk({ source, id, connection, onLeave }: DeskProps): ReactElement {
  const [folder] = useState(() => new Folder(source, id, connection));
  useEffect(() => folder.start(), [folder]);
  // Embedded or presented, the page has no header to hold its buttons.
  const view = useView();
  const pages = useStore(folder.store);
  const { title, tasks } = folder.variant;
  const [name, setName] = useState(() => readStored("sessionStorage", folder.key));
  const [isHandingIn, setHandingIn] = useState(false);
  const current = tasks.find((task) => task.name === name) ?? tasks[0];
  const show = (task: Task): void => {
    writeStored("sessionStorage", folder.key, task.name);
    setName(task.name);
  };
  const actions = (
    <div className="desk-actions">
      <Button
        tone="quiet"
        icon={UserRound}
        title={onLeave ? "Change the id" : "This is a copy of work that was handed in"}
        disabled={!onLeave}
        onClick={onLeave}
      >
        <span className="desk-id">{id}</span>
      </Button>
      <Button tone="primary" icon={Send} onClick={() => setHandingIn(true)}>
        Hand in
      </Button>
    </div>
  );
  return (
    <>
      <title>{`${title} · Offchip`}</title>
      <AppHeader>{actions}</AppHeader>
      <nav className="desk-tasks" aria-label="Tasks">
        <h1>{title}</h1>
        {tasks.map((task, index) => {
          const { label, tone } = standingOf(task, pages.get(task));
          return (
            <button
              key={task.name}
              type="button"
              data-verdict={tone}
              aria-current={task === current ? "step" : undefined}
              title={`${task.source.scenario.title}: ${label}`}
              onClick={() => show(task)}
            >
              <span className="desk-number" data-done={label === "Answered" || undefined}>
                {tone === "good" ? <Check aria-hidden /> : index + 1}
              </span>
              <span className="desk-task-title">{task.source.scenario.title}</span>
              <span className="visually-hidden">: {label}</span>
            </button>
          );
        })}
        {view !== "page" && actions}
      </nav>
      {current && <TaskView key={current.name} folder={folder} task={current} />}
      {isHandingIn && <HandInDialog folder={folder} onClose={() => setHandingIn(false)} />}
    </>
  );
}

function TaskView({ folder, task }: { folder: Folder; task: Task }): ReactElement {
  const [bench] = useState(() => new TaskBench(folder, task));
  const [showTimeline, setShowTimeline] = useState(false);
  useEffect(() => bench.start(), [bench]);
  useEffect(() => {
    const measures = task.smallest !== null || (task.answer ?? "outcome") !== "outcome";
    showTab(measures ? "metrics" : "inspector");
    return inspectSelection(bench.session);
  }, [bench, task]);
  useShortcuts(
    useMemo(
      () => [
        ...Object.values(playerShortcuts(bench.session)).flat(),
        { keys: ["Ctrl+Z"], label: "Undo", run: () => bench.undo() },
        { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], label: "Redo", run: () => bench.redo() },
        { keys: ["T"], label: "Fold the timeline", run: () => setShowTimeline((shown) => !shown) },
      ],
      [bench],
    ),
  );
  return (
    <WorkspaceContext value={bench}>
      <SessionContext value={bench.session}>
        <main className="workbench desk">
          <TaskPanel folder={folder} bench={bench} />
          <SessionStage />
          <DetailsPanel />
          <Player
            showTimeline={showTimeline}
            onToggleTimeline={() => setShowTimeline(!showTimeline)}
          />
        </main>
      </SessionContext>
    </WorkspaceContext>
  );
}
