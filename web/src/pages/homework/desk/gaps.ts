// Makes the script editor keep a task's given lines, and show where the student's own go.
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import type { ScriptLine } from "../../../client/homework/attempt.ts";
import { notify } from "../../../ui/notices.ts";
import type { TaskBench } from "./bench.ts";

const OWN_LINE = Decoration.line({ class: "script-gap" });

export function gapsOnly({ template, gap }: TaskBench): Extension {
  const linesOf = ({ doc }: EditorState): ScriptLine[] =>
    template.layOut(template.gapsIn(doc.toString()) ?? []);
  if (template.gapCount === 0) return EditorState.readOnly.of(true);
  return [
    EditorState.transactionFilter.of((transaction) => {
      if (!transaction.docChanged || template.gapsIn(transaction.newDoc.toString()))
        return transaction;
      notify({
        tone: "remark",
        title: "That line is given.",
        detail: "Write in the shaded lines.",
      });
      return [];
    }),
    EditorView.decorations.compute(["doc"], (state) => {
      const own = linesOf(state).filter(
        (line) => line.gap !== null && line.number <= state.doc.lines,
      );
      return Decoration.set(own.map(({ number }) => OWN_LINE.range(state.doc.line(number).from)));
    }),
    EditorView.updateListener.of(({ selectionSet, state }) => {
      if (!selectionSet) return;
      const atCursor = linesOf(state)[state.doc.lineAt(state.selection.main.head).number - 1];
      gap.setState(atCursor?.gap ?? gap.getState(), true);
    }),
  ];
}
