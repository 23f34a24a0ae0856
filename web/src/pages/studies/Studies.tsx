import {
  ChevronDown,
  Download,
  FilePlus,
  FileUp,
  FolderOpen,
  History,
  Redo2,
  Undo2,
} from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { formatLink, STUDIES } from "../../client/link.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { onRename } from "../../saved/saving.ts";
import { SavedDialog } from "../../saved/SavedDialog.tsx";
import { desk, linkTo, useCatalog } from "../../sweep/desk.ts";
import { chooseTraces } from "../../traces/offer.ts";
import { tellFilesToSend } from "../../traces/wanted.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { DropZone } from "../../ui/DropZone.tsx";
import { Menu, MenuItem } from "../../ui/Menu.tsx";
import { ShareButton } from "../../ui/ShareButton.tsx";
import { inBackground } from "../../worker/connection.ts";
import { Editor } from "./Editor.tsx";
import { Gallery } from "./Gallery.tsx";
import { BroughtTraces, scriptsToRun } from "./Traces.tsx";
import { followAddress } from "./work/address.ts";
import { type Draft, edit, redo, retitle, undo, useDraft } from "./work/draft.ts";
import { chooseFile, openFiles, saveStudy } from "./work/files.ts";
import "../../sweep/sweep.css";
import "./form/form.css";
import "./studies.css";

function linkToSend({ study }: Draft): Promise<string> {
  inBackground(scriptsToRun(study).then((scripts) => tellFilesToSend(desk, scripts)));
  return linkTo(study);
}

export default function Studies(): ReactElement {
  useEffect(() => followAddress(), []);
  useEffect(() => onRename(() => useDraft.getState().draft?.id, retitle), []);
  const { draft } = useDraft();
  const catalog = useCatalog();
  return (
    <div className="studies" data-editing={Boolean(draft)}>
      <AppHeader>{draft && <Toolbar draft={draft} />}</AppHeader>
      {draft && catalog && <Editor key={draft.id} draft={draft} catalog={catalog} />}
      {draft && catalog && <BroughtTraces study={draft.study} catalog={catalog} />}
      {draft === null && <Gallery />}
      <DropZone onDrop={openFiles} />
    </div>
  );
}

function Toolbar({ draft }: { draft: Draft }): ReactElement {
  const { past, future } = useDraft();
  const { scenario } = draft.study;
  const [showsSaved, setShowsSaved] = useState(false);
  return (
    <>
      <title>{`${scenario.title || "Study"} · Offchip`}</title>
      <Menu
        trigger={
          <Button tone="quiet">
            File <ChevronDown aria-hidden />
          </Button>
        }
      >
        <MenuItem
          icon={FilePlus}
          onSelect={() => location.assign(formatLink({ page: `${STUDIES}/new` }))}
        >
          New study
        </MenuItem>
        <MenuItem icon={FolderOpen} onSelect={chooseFile}>
          Open…
        </MenuItem>
        <MenuItem icon={History} onSelect={() => setShowsSaved(true)}>
          Saved work…
        </MenuItem>
        <MenuItem icon={FileUp} onSelect={() => chooseTraces()}>
          Add a trace…
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => saveStudy(draft)}>
          Save study
        </MenuItem>
      </Menu>
      {showsSaved && <SavedDialog onClose={() => setShowsSaved(false)} />}
      <IconButton icon={Undo2} label="Undo" aria-disabled={past.length === 0} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" aria-disabled={future.length === 0} onClick={redo} />
      <input
        className="study-title"
        aria-label="Title"
        value={scenario.title}
        onChange={(event) => edit({ scenario: { ...scenario, title: event.target.value } })}
      />
      <ShareButton opens="this study, and runs it" makeLink={() => linkToSend(draft)} />
    </>
  );
}
