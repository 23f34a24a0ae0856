import { Popover } from "radix-ui";
import type { ReactElement } from "react";
import { Prose } from "../../ui/Prose.tsx";
import { findTerms, glossaryLink, type Term } from "./glossary/terms.ts";
import "./narration.css";

/** A lesson's sentence. The first use of each glossary term opens its definition. */
export function Narration({ text }: { text: string }): ReactElement {
  const pieces = findTerms(text);
  // A line may break after a button, which would leave the comma that follows it alone.
  const clingTo = (index: number): string =>
    pieces[index]?.term ? (/^[,.:;?!'’)]+s?/.exec(pieces[index + 1]?.words ?? "")?.[0] ?? "") : "";
  return (
    <>
      {pieces.map(({ words, term }, index) =>
        term ? (
          <span key={index} className="unbroken">
            <TermWord words={words} term={term} />
            {clingTo(index)}
          </span>
        ) : (
          <Prose key={index} text={words.slice(clingTo(index - 1).length)} />
        ),
      )}
    </>
  );
}

function TermWord({ words, term }: { words: string; term: Term }): ReactElement {
  return (
    <Popover.Root>
      <Popover.Trigger className="term">{words}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover definition"
          aria-label={term.term}
          sideOffset={6}
          collisionPadding={8}
        >
          <strong>{term.term}</strong>
          <p>{term.meaning}</p>
          <a href={glossaryLink(term)}>Open the glossary</a>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
