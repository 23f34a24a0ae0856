import type { ReactElement } from "react";

/** A sentence from the core, with what it puts between backticks set as code. */
export function Prose({ text }: { text: string }): ReactElement {
  const pieces = text.split(/`([^`]+)`/);
  return (
    <>{pieces.map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>
  );
}
