import { Check, Info, type LucideIcon, Minus, ShieldCheck, TriangleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Tone } from "../player/outcomes.ts";
import "./verdict.css";

export type MarkTone = Tone | "warning" | "idle";

const ICONS: Record<MarkTone, LucideIcon> = {
  good: Check,
  alarm: ShieldCheck,
  bad: X,
  warning: TriangleAlert,
  neutral: Info,
  idle: Minus,
};

/** An outcome as one word, seen from the defender's side: an alarm is no failure. */
export function VerdictMark({ tone, word }: { tone: MarkTone; word: string }): ReactElement {
  const Icon = ICONS[tone];
  return (
    <span className="verdict-mark" data-verdict={tone}>
      <Icon aria-hidden />
      {word}
    </span>
  );
}
