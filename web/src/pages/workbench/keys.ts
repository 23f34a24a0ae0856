import { playerShortcuts } from "../../player/keys.ts";
import { PRESENT } from "../../present/present.ts";
import type { Shortcut } from "../../ui/shortcuts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { showDialog, toggle } from "./layout.ts";
import { chooseFile, saveScenario } from "./work/files.ts";

export function workbenchShortcuts(workspace: Workspace): Record<string, Shortcut[]> {
  return {
    ...playerShortcuts(workspace.session),
    Workbench: [
      { keys: ["Ctrl+Z"], label: "Undo", run: () => workspace.undo() },
      { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], label: "Redo", run: () => workspace.redo() },
      { keys: ["Ctrl+O"], label: "Open a file", run: () => chooseFile(workspace) },
      { keys: ["Ctrl+S"], label: "Save the scenario", run: () => saveScenario(workspace) },
      { keys: [","], label: "All settings", run: () => showDialog("settings") },
      { keys: ["Esc"], label: "Clear the selection", run: () => workspace.session.select(null) },
      { keys: ["["], label: "Fold the scenario", run: () => toggle("scenario") },
      { keys: ["]"], label: "Fold the inspector", run: () => toggle("details") },
      { keys: ["T"], label: "Fold the timeline", run: () => toggle("timeline") },
      PRESENT,
      { keys: ["?"], label: "Show these keys", run: () => showDialog("keys") },
    ],
  };
}
