import {
  ChevronDown,
  FlaskConical,
  GitCompareArrows,
  Keyboard,
  PanelLeft,
  PanelRight,
  Redo2,
  Undo2,
} from "lucide-react";
import type { ReactElement } from "react";
import { COMPARE, formatLink, parseLink, STUDIES } from "../../client/link.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { laterMenu, type Triggered } from "../../ui/later.tsx";
import { attempt } from "../../ui/refusal.ts";
import { useWorkspace, useWorkspaceState } from "../../workspace/context.ts";
import { showDialog, toggle, useShown } from "./layout.ts";
import { Share } from "./Share.tsx";

const ExamplesMenu = laterMenu(async () => (await import("./menus.tsx")).ExamplesMenu);
const FileMenu = laterMenu(async () => (await import("./menus.tsx")).FileMenu);

function trigger(label: string): Triggered["trigger"] {
  return (
    <Button tone="quiet">
      {label} <ChevronDown aria-hidden />
    </Button>
  );
}

export function Toolbar({ makeLink }: { makeLink: () => Promise<string> }): ReactElement {
  const workspace = useWorkspace();
  const title = useWorkspaceState(({ work }) => work?.scenario.title ?? "");
  const canUndo = useWorkspaceState(({ past }) => past.length > 0);
  const canRedo = useWorkspaceState(({ future }) => future.length > 0);
  const takeTo = async (page: string): Promise<void> => {
    location.assign(formatLink({ page, packed: parseLink(await makeLink()).packed }));
  };
  return (
    <>
      <ExamplesMenu trigger={trigger("Examples")} />
      <FileMenu trigger={trigger("File")} />
      <IconButton
        icon={Undo2}
        label="Undo"
        shortcut="Ctrl+Z"
        aria-disabled={!canUndo}
        onClick={() => workspace.undo()}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        shortcut="Ctrl+Shift+Z"
        aria-disabled={!canRedo}
        onClick={() => workspace.redo()}
      />
      <input
        className="scenario-title"
        aria-label="Title"
        value={title}
        onChange={(event) => workspace.type("title", event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <IconButton
        icon={GitCompareArrows}
        label="Compare this scenario"
        onClick={() => attempt("It could not be compared.", takeTo(COMPARE))}
      />
      <IconButton
        icon={FlaskConical}
        label="Sweep this scenario"
        onClick={() => attempt("It could not be swept.", takeTo(STUDIES))}
      />
      <Share makeLink={makeLink} />
      <div className="desk-tools">
        <IconButton
          icon={PanelLeft}
          label="Scenario panel"
          shortcut="["
          aria-expanded={useShown("scenario")}
          onClick={() => toggle("scenario")}
        />
        <IconButton
          icon={PanelRight}
          label="Inspector panel"
          shortcut="]"
          aria-expanded={useShown("details")}
          onClick={() => toggle("details")}
        />
        <IconButton icon={Keyboard} label="Keys" shortcut="?" onClick={() => showDialog("keys")} />
      </div>
    </>
  );
}
