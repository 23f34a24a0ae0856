import { Download, FolderOpen, History } from "lucide-react";
import { type ReactElement, useCallback, useState } from "react";
import { SAMPLE_IDS } from "../../../client/homework/check.ts";
import { HOMEWORK, SHARED } from "../../../client/homework/handin.ts";
import { formatLink } from "../../../client/link.ts";
import type { Assignment } from "../../../client/protocol/index.ts";
import { decodeText } from "../../../client/text.ts";
import { AppHeader } from "../../../header/AppHeader.tsx";
import { titleOf } from "../../../saved/entry.ts";
import { SavedDialog } from "../../../saved/SavedDialog.tsx";
import { isDocument } from "../../../traces/offer.ts";
import { Button } from "../../../ui/Button.tsx";
import { download } from "../../../ui/download.ts";
import { DropZone } from "../../../ui/DropZone.tsx";
import { bytesOf, pickFile } from "../../../ui/files.ts";
import { Menu, MenuItem } from "../../../ui/Menu.tsx";
import { notify } from "../../../ui/notices.ts";
import { Problems } from "../../../ui/Problems.tsx";
import { Prose } from "../../../ui/Prose.tsx";
import { attempt } from "../../../ui/refusal.ts";
import { useResult } from "../../../ui/useResult.ts";
import type { Connection } from "../../../worker/connection.ts";
import { CopyLink } from "../CopyLink.tsx";
import { BUNDLED } from "../source.ts";
import { sizeOf } from "../words.ts";
import { useDraft } from "./draft.ts";
import { FileEditor } from "./FileEditor.tsx";
import { MarksDialog } from "./MarksDialog.tsx";
import starter from "./starter.toml?raw";
import "../../../workspace/workspace.css";
import "./author.css";

const CHECK_AFTER_MS = 400;
const EXAMPLES = [starter, ...BUNDLED.values()];

interface Checked {
  assignment: Assignment;
  warnings: string[];
  link: string;
}

function check(connection: Connection, text: string): Promise<Checked> {
  return connection.call(async (core) => {
    const assignment = await core.homework.readAssignment(text);
    const warnings = await core.homework.checkAssignment(assignment);
    const isBundled = BUNDLED.get(assignment.name) === text;
    const link = isBundled
      ? { page: `${HOMEWORK}/${assignment.name}` }
      : { page: SHARED, packed: await core.pack(text) };
    return { assignment, warnings, link: formatLink(link, location.href) };
  });
}

export default function Author({ connection }: { connection: Connection }): ReactElement {
  const { draft, change, begin } = useDraft();
  const text = draft.assignment;
  const [sheet, setSheet] = useState<File | null>(null);
  const [showsSaved, setShowsSaved] = useState(false);
  const { value, problems, pending } = useResult(
    useCallback(() => check(connection, text), [connection, text]),
    CHECK_AFTER_MS,
  );
  const replace = (opened: string, from: "example" | "file"): void => {
    begin(opened, from);
    notify({ tone: "remark", title: "Opened.", detail: "Your other drafts are under Saved work." });
  };
  const open = (file: File): void =>
    attempt(
      "This file could not be opened.",
      bytesOf(file, 2, "Choose an assignment's .toml file.")
        .then(decodeText)
        .then((opened) => replace(opened, "file")),
      file.name,
    );
  const take = async (file: File): Promise<void> =>
    (await isDocument(file)) ? open(file) : setSheet(file);
  return (
    <>
      <DropZone onDrop={(files) => files.forEach((file) => void take(file))} />
      <title>Write an assignment · Offchip</title>
      <AppHeader />
      <main className="author">
        <section className="panel author-file" aria-label="File">
          <div className="author-tools">
            <h1>Write an assignment</h1>
            <Menu trigger={<Button>Start from…</Button>}>
              {EXAMPLES.map((example) => (
                <MenuItem key={example} onSelect={() => replace(example, "example")}>
                  {titleOf({ assignment: example })}
                </MenuItem>
              ))}
            </Menu>
            <Button icon={History} onClick={() => setShowsSaved(true)}>
              Saved work…
            </Button>
            <Button icon={FolderOpen} onClick={() => pickFile(open)}>
              Open…
            </Button>
            <Button
              icon={Download}
              onClick={() => download(value?.assignment.name ?? "assignment", "toml", text)}
            >
              Save
            </Button>
          </div>
          <div className="script-box">
            <FileEditor
              key={draft.id}
              id={draft.id}
              text={text}
              problems={problems}
              onChange={change}
            />
          </div>
        </section>
        <section className="panel author-steps" aria-label="Steps" aria-busy={pending}>
          <h2>1. Check</h2>
          <div role="status" aria-label="Check" className="author-check">
            {!value && !problems && <p className="muted">Checking…</p>}
            {value && (
              <p className="note" data-verdict="good">
                Every task runs for {SAMPLE_IDS.length} sample ids. {sizeOf(value.assignment)}.
              </p>
            )}
            {value?.warnings.map((warning) => (
              <p key={warning} className="note" data-verdict="warning">
                <span>
                  <Prose text={warning} />
                </span>
              </p>
            ))}
          </div>
          <Problems problems={problems} />
          {value && (
            <div className="author-ready" inert={pending}>
              <p>
                A check cannot show that a challenge can be solved, so{" "}
                <a href={value.link}>try it as a student</a>.
              </p>
              <h2>2. Give it out</h2>
              <p>
                This link holds the whole assignment, and no answers. Save the file too: marks come
                from it.
              </p>
              <CopyLink key={value.link} link={value.link} />
              <h2>3. Mark</h2>
              <p>
                <Prose text="Export a sheet of ids and links from your course site, as CSV. It is marked in this browser, by the file in the editor. `offchip grade` does the same." />
              </p>
              <Button icon={FolderOpen} onClick={() => pickFile(setSheet)}>
                Mark a sheet…
              </Button>
            </div>
          )}
        </section>
      </main>
      {showsSaved && <SavedDialog onClose={() => setShowsSaved(false)} />}
      {sheet && value && (
        <MarksDialog
          assignment={value.assignment}
          sheet={sheet}
          connection={connection}
          onClose={() => setSheet(null)}
        />
      )}
    </>
  );
}
