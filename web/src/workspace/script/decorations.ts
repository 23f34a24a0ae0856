import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";
import type { Catalog } from "../../client/protocol/index.ts";
import type { Marks, Verdict } from "./marks.ts";
import { tokenise } from "./syntax.ts";

export function highlighting(catalog: Catalog): Extension {
  return EditorView.outerDecorations.of(({ state: { doc }, viewport }) => {
    const ranges: Range<Decoration>[] = [];
    for (
      let number = doc.lineAt(viewport.from).number;
      number <= doc.lineAt(viewport.to).number;
      number++
    ) {
      const line = doc.line(number);
      for (const { from, to, style } of tokenise(line.text, catalog)) {
        const mark = Decoration.mark({ class: `script-${style}` });
        ranges.push(mark.range(line.from + from, line.from + to));
      }
    }
    return Decoration.set(ranges);
  });
}

class VerdictChip extends WidgetType {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super();
    this.verdict = verdict;
  }

  override eq({ verdict }: VerdictChip): boolean {
    return verdict.text === this.verdict.text;
  }

  override toDOM(): HTMLElement {
    const chip = document.createElement("span");
    chip.className = "script-verdict";
    chip.dataset.verdict = this.verdict.tone;
    // CSS draws the text, because typing over a selection would take a text node into the script.
    chip.dataset.text = this.verdict.text;
    return chip;
  }
}

export const setMarks = StateEffect.define<Marks>();

export const marksField = StateField.define<Marks>({
  create: () => ({ script: "", current: 0, verdicts: [] }),
  update: (marks, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks,
  provide: (field) =>
    EditorView.decorations.compute([field, "doc"], (state) => {
      const { script, current, verdicts } = state.field(field);
      const { doc } = state;
      const ran = script.split("\n");
      const intact = (line: number): boolean =>
        line >= 1 && line <= doc.lines && doc.line(line).text === ran[line - 1];
      const ranges = verdicts
        .filter(({ line }) => intact(line))
        .map((verdict) =>
          Decoration.widget({ widget: new VerdictChip(verdict), side: 1 }).range(
            doc.line(verdict.line).to,
          ),
        );
      if (intact(current)) {
        ranges.push(Decoration.line({ class: "script-current" }).range(doc.line(current).from));
      }
      return Decoration.set(ranges, true);
    }),
});
