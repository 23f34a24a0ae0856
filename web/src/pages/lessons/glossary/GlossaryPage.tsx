import { type ReactElement, useEffect, useState } from "react";
import { formatLink, lessonLink, LESSONS } from "../../../client/link.ts";
import { COURSE } from "../../../course/course.ts";
import { AppHeader } from "../../../header/AppHeader.tsx";
import { useFragment } from "../../../ui/useFragment.ts";
import { findTerms, glossaryLink, slugOf, type Term, TERMS } from "./terms.ts";
import "../gallery.css";
import "../narration.css";

export default function GlossaryPage(): ReactElement {
  const { fragment, visit } = useFragment();
  const wanted = fragment.split("/")[2];
  const [search, setSearch] = useState({ text: "", visit });
  const text = search.visit === visit ? search.text : "";
  useEffect(() => {
    const entry = wanted ? document.getElementById(`term-${wanted}`) : null;
    entry?.focus({ preventScroll: true });
    entry?.scrollIntoView({ block: "center" });
  }, [wanted, visit]);
  const found = TERMS.filter(({ term, also = [], meaning }) =>
    [term, ...also, meaning].join(" ").toLowerCase().includes(text.trim().toLowerCase()),
  );
  return (
    <>
      <title>Glossary · Offchip</title>
      <AppHeader />
      <main className="reading">
        <div className="reading-head">
          <a href={formatLink({ page: LESSONS })}>Lessons</a>
          <h1>Glossary</h1>
          <input
            type="search"
            aria-label="Find a term"
            placeholder="Find a term"
            value={text}
            onChange={(event) => setSearch({ text: event.target.value, visit })}
          />
          <p className="muted" role="status">
            {found.length} of {TERMS.length} terms
          </p>
        </div>
        <dl className="glossary">
          {found.map((term) => (
            <Entry key={term.term} term={term} isWanted={slugOf(term) === wanted} />
          ))}
        </dl>
      </main>
    </>
  );
}

function Entry({ term, isWanted }: { term: Term; isWanted: boolean }): ReactElement {
  const number = COURSE.findIndex(({ name }) => name === term.lesson) + 1;
  return (
    <div id={`term-${slugOf(term)}`} tabIndex={-1} data-wanted={isWanted || undefined}>
      <dt>{term.term}</dt>
      <dd>
        {findTerms(term.meaning).map((piece, index) =>
          piece.term && piece.term !== term ? (
            <a key={index} className="term" href={glossaryLink(piece.term)}>
              {piece.words}
            </a>
          ) : (
            piece.words
          ),
        )}{" "}
        {number > 0 && <a href={lessonLink(term.lesson)}>See it in lesson {number}.</a>}
      </dd>
    </div>
  );
}
