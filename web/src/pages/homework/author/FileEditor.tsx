import { history, historyField, historyKeymap, standardKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { type ReactElement, useEffect, useRef } from "react";
import type { Problem } from "../../../client/protocol/index.ts";
import { readStored, writeStored } from "../../../ui/storage.ts";
import "../../../workspace/script/script.css";

interface FileEditorProps {
  /** Of the draft, whose undo history the tab keeps. */
  id: string;
  /** What it begins with. */
  text: string;
  problems?: Problem[];
  /** It must not change, or the editor starts afresh. */
  onChange: (text: string) => void;
}

const UNDO = "undo.assignment";
const FIELDS = { history: historyField };

function stateOf(id: string, doc: string, extensions: Extension): EditorState {
  const kept = readStored("sessionStorage", UNDO) as { id?: string; doc?: string } | null;
  return kept?.id === id && kept.doc === doc
    ? EditorState.fromJSON(kept, { extensions }, FIELDS)
    : EditorState.create({ doc, extensions });
}

export function FileEditor({ id, text, problems, onChange }: FileEditorProps): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const first = useRef(text);
  useEffect(() => {
    const view = new EditorView({
      parent: box.current ?? undefined,
      state: stateOf(id, first.current, [
        lineNumbers(),
        history(),
        keymap.of([...standardKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Assignment file", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          onChange(state.doc.toString());
          writeStored("sessionStorage", UNDO, { ...(state.toJSON(FIELDS) as object), id });
        }),
      ]),
    });
    editor.current = view;
    return () => view.destroy();
  }, [id, onChange]);
  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const marks = (problems ?? []).flatMap(({ site, cause }) => {
      if (site.in !== "file" || site.line > view.state.doc.lines) return [];
      const { from, to } = view.state.doc.line(site.line);
      return { from, to, severity: "error" as const, message: cause };
    });
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problems]);
  return <div ref={box} className="script-editor" />;
}
