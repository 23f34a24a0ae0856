// The script lines that make a scenario a lesson, from what a lecturer has filled in.
import { quote } from "../../../workspace/try/form.ts";

export const ADDITIONS = {
  say: { name: "Narration", help: "It begins a scene, which lasts until the next narration." },
  ask: { name: "Question", help: "The choices and the right answer come from the lines after it." },
  variant: { name: "Variant", help: "The lesson ends by running its script with this change too." },
};

export type Addition = keyof typeof ADDITIONS;

export interface Form {
  text: string;
  parts: string[];
  hurry: boolean;
  /** Empty for a question about an outcome. */
  metric: string;
  added: boolean;
  key: string;
  value: string;
}

export function linesFor(addition: Addition, form: Form): string[] {
  const { parts, hurry, metric, added, key, value } = form;
  const text = form.text.trim().replace(/\s+/g, " ");
  if (addition === "variant") return [`variant ${quote(text)} ${key}=${value.trim()}`];
  const subject = metric && ` ${added ? "added " : ""}${metric}`;
  return [
    // A `#` between spaces would start a comment.
    addition === "say" ? `say ${text.replaceAll(" # ", " #")}` : `ask ${quote(text)}${subject}`,
    ...(parts.length > 0 ? [`show ${parts.join(" ")}`] : []),
    ...(hurry ? ["hurry"] : []),
  ];
}

/** The script with `lines` starting at line number `before`. */
export function inserted(script: string, before: number, lines: string[]): string {
  const present = script.trim() === "" ? [] : script.trimEnd().split("\n");
  return `${present.toSpliced(before - 1, 0, ...lines).join("\n")}\n`;
}
