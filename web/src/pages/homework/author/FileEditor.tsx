import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { type ReactElement, useEffect, useRef } from "react";
import type { Problem } from "../../../client/protocol/index.ts";
import "../../../workspace/script/script.css";

interface FileEditorProps {
  text: string;
  problems?: Problem[];
  /** It must not change, or the editor starts afresh. */
  onChange: (text: string) => void;
}

/** A `text` that was not typed replaces the file as an edit, which can be undone. */
export function FileEditor({ text, problems, onChange }: FileEditorProps): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const first = useRef(text);
  useEffect(() => {
    const view = new EditorView({
      parent: box.current ?? undefined,
      doc: first.current,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...standardKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Assignment file", tabindex: "0" }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
        ),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [onChange]);
  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text]);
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
