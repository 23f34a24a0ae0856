import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import type { Catalog, Problem } from "../../client/protocol/index.ts";
import { problemsOf, type SessionState } from "../../session/state.ts";
import type { Workspace } from "../workspace.ts";
import { completeFrom } from "./completion.ts";
import { highlighting, marksField, setMarks } from "./decorations.ts";
import { folding, foldNarration } from "./folding.ts";
import { marksOf, sameMarks } from "./marks.ts";

const fromWorkspace = Annotation.define<true>();

/** Puts an editor for the workspace's script in `parent`. Returns the function that removes it. */
export function mountEditor(
  parent: HTMLElement,
  workspace: Workspace,
  catalog: Catalog,
  extension: Extension = [],
): () => void {
  const { session } = workspace;
  const goToLine = (view: EditorView, position: number): boolean => {
    session.goTo({ line: view.state.doc.lineAt(position).number, offset: 0 });
    return true;
  };
  const view = new EditorView({
    parent,
    doc: workspace.work?.scenario.script ?? "",
    // It has no history of its own: undo belongs to the whole scenario.
    extensions: [
      lineNumbers({ domEventHandlers: { click: (view, line) => goToLine(view, line.from) } }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Script", tabindex: "0" }),
      placeholder("Type a command, or use the buttons below."),
      highlighting(catalog),
      marksField,
      folding,
      extension,
      autocompletion({
        override: [completeFrom(catalog, () => session.state.review?.analysis.lines ?? [])],
        icons: false,
      }),
      tooltips({ position: "fixed", parent: parent.closest("main") ?? parent }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Mod-Enter", run: (view) => goToLine(view, view.state.selection.main.head) },
        { key: "Escape", run: leave },
        ...standardKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged || transactions.some((change) => change.annotation(fromWorkspace))) return;
        workspace.type("script", state.doc.toString());
      }),
    ],
  });

  const show = (state: SessionState, before?: SessionState): void => {
    const marks = marksOf(state);
    if (!sameMarks(marks, view.state.field(marksField))) {
      view.dispatch({ effects: setMarks.of(marks) });
      if (!view.hasFocus) reveal(view, marks.current);
    }
    if (
      state.review === before?.review &&
      state.run?.progress.problem === before.run?.progress.problem
    )
      return;
    const { doc } = view.state;
    const current = state.review?.scenario.script === doc.toString();
    const diagnostics = current
      ? problemsOf(state).flatMap((problem) => diagnose(problem, doc))
      : [];
    view.dispatch(setDiagnostics(view.state, diagnostics));
  };
  show(session.state);
  foldNarration(view, catalog);

  const stops = [
    session.store.subscribe(show),
    workspace.store.subscribe(({ work }, before) => {
      replaceText(view, work?.scenario.script ?? "");
      if (work?.id !== before.work?.id) foldNarration(view, catalog);
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    view.destroy();
  };
}

/** Hands the keys back to the player. */
function leave(view: EditorView): boolean {
  view.contentDOM.blur();
  return true;
}

/** Changes only the stretch that differs, so that an undo leaves the cursor where it acted. */
function replaceText(view: EditorView, script: string): void {
  const old = view.state.doc.toString();
  const text = view.state.toText(script).toString();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old[from] === text[from]) from++;
  let tail = 0;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from, to: old.length - tail, insert: text.slice(from, text.length - tail) },
    selection: { anchor: text.length - tail },
    scrollIntoView: view.hasFocus,
    annotations: fromWorkspace.of(true),
  });
}

/** Scrolls the editor alone: on a phone, the page must stay on the stage. */
function reveal(view: EditorView, line: number): void {
  if (line < 1 || line > view.state.doc.lines) return;
  view.requestMeasure({
    read: ({ state, scrollDOM: { scrollTop, clientHeight } }) => {
      const { top, bottom } = view.lineBlockAt(
        state.doc.line(Math.min(line, state.doc.lines)).from,
      );
      const hidden = top < scrollTop || bottom + view.defaultLineHeight > scrollTop + clientHeight;
      return hidden ? top - clientHeight / 4 : scrollTop;
    },
    write: (top) => view.scrollDOM.scrollTo({ top }),
  });
}

function diagnose({ site, cause, fix }: Problem, doc: Text): Diagnostic[] {
  if (site.in !== "script" || site.line < 1 || site.line > doc.lines) return [];
  const line = doc.line(site.line);
  const offset = [...line.text].slice(0, Math.max(site.column - 1, 0)).join("").length;
  const word = /^\S+/.exec(line.text.slice(offset))?.[0];
  const [from, to] = word
    ? [line.from + offset, line.from + offset + word.length]
    : [line.from, line.to];
  return [{ from, to, severity: "error", message: `${cause} ${fix}` }];
}
