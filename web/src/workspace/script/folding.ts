// When a script is opened, its narration is folded so that its commands can be read.
import { codeFolding, foldEffect, unfoldAll } from "@codemirror/language";
import type { EditorView } from "@codemirror/view";
import type { Catalog } from "../../client/protocol/index.ts";
import { commandOf } from "./syntax.ts";

export const folding = codeFolding({
  placeholderDOM: (_view, onclick) =>
    Object.assign(document.createElement("span"), { className: "script-fold", onclick }),
});

/** Each run of narration lines becomes its first word. A click, or the cursor, opens it. */
export function foldNarration(view: EditorView, { commands }: Catalog): void {
  const { doc } = view.state;
  const runs: { from: number; to: number }[] = [];
  for (let number = 1; number <= doc.lines; number++) {
    const { from, to, text } = doc.line(number);
    if (commandOf(text, commands)?.group !== "Narration") continue;
    const last = runs.at(-1);
    if (last?.to === from - 1) last.to = to;
    else runs.push({ from: from + (/^\s*\S+/.exec(text)?.[0].length ?? 0), to });
  }
  unfoldAll(view);
  view.dispatch({
    effects: runs.filter(({ from, to }) => from < to).map((run) => foldEffect.of(run)),
  });
}
