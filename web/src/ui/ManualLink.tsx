import { BookOpen } from "lucide-react";
import type { ReactElement } from "react";
import { manualLink } from "../client/link.ts";

interface ManualLinkProps {
  topic: string;
  /** What the topic explains, which tells this link from the others for a screen reader. */
  about: string;
}

/** It opens in a tab of its own, so that the reader keeps their dialog and their step. */
export function ManualLink({ topic, about }: ManualLinkProps): ReactElement {
  return (
    <a
      className="manual-link"
      href={manualLink(topic)}
      target="_blank"
      aria-label={`Manual: ${about}`}
      title="Opens the manual in a new tab"
    >
      <BookOpen aria-hidden />
      Manual
    </a>
  );
}
