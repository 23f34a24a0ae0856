import { lazy, type MouseEvent, type ReactElement, useEffect, useState } from "react";
import { manualLink } from "../../client/link.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { useFragment } from "../../ui/useFragment.ts";
import { CHAPTERS, INDEX, type Section, sectionsOf, TEXTS, titleOf } from "./manual.ts";
import { search } from "./search.ts";
import "./manual.css";

const Article = lazy(() => import("./Article.tsx"));

const MOST_RESULTS = 40;

const linkTo = ({ page, depth, id }: Section): string =>
  manualLink(depth === 1 ? page : `${page}#${id}`);

/** A search is kept with its history entry, so that Back returns to its results. */
const queryOfEntry = (): string => (history.state as { query?: string } | null)?.query ?? "";

export default function ManualPage(): ReactElement {
  const { fragment, visit } = useFragment();
  const [, , name, section] = fragment.replace(/\?.*/s, "").split("/");
  const page = name || INDEX;
  const [typed, setTyped] = useState({ text: queryOfEntry(), visit });
  const query = typed.visit === visit ? typed.text : queryOfEntry();
  const type = (text: string): void => {
    setTyped({ text, visit });
    history.replaceState({ ...history.state, query: text }, "");
  };
  // A link to the address that is already open makes no new entry, so it would keep the search.
  const leaveSearch = ({ target }: MouseEvent): void => {
    if (target instanceof HTMLAnchorElement && target.hash === location.hash) type("");
  };
  useEffect(() => {
    if (section) document.getElementById(section)?.scrollIntoView();
  }, [page, section, visit]);
  return (
    <>
      <title>{`${titleOf(page) || "Manual"} · Offchip`}</title>
      <AppHeader />
      <div className="manual" onClick={leaveSearch}>
        <nav aria-label="Manual">
          <a className="manual-top" href={manualLink()}>
            All pages
          </a>
          <input
            type="search"
            aria-label="Search the manual"
            placeholder="Search the manual"
            value={query}
            onChange={(event) => type(event.target.value)}
          />
          <Contents page={page} />
        </nav>
        <main>
          {query.trim() ? (
            <Results query={query} />
          ) : TEXTS.has(page) ? (
            <Article page={page} />
          ) : (
            <>
              <h1>The manual has no page called “{page.slice(0, 40)}”</h1>
              <p>
                Search for it, or choose from <a href={manualLink()}>the list of pages</a>.
              </p>
            </>
          )}
        </main>
      </div>
    </>
  );
}

function Contents({ page }: { page: string }): ReactElement {
  const sections = sectionsOf(page).filter(({ depth }) => depth === 2);
  return (
    <div className="manual-contents">
      {CHAPTERS.map((chapter) => (
        <div key={chapter.title}>
          <p className="eyebrow">{chapter.title}</p>
          <ul>
            {chapter.pages.map(({ title, name }) => (
              <li key={name}>
                <a href={manualLink(name)} aria-current={name === page ? "page" : undefined}>
                  {title}
                </a>
                {name === page && (
                  <ul>
                    {sections.map((section) => (
                      <li key={section.id}>
                        <a href={linkTo(section)}>{section.title}</a>
                      </li>
                    ))}
                  </ul>
                )}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}

function Results({ query }: { query: string }): ReactElement {
  const found = search(query);
  return (
    <>
      <h1>Search</h1>
      <p role="status">
        {found.length === 0 ? "No section holds all of those words." : `Sections: ${found.length}`}
      </p>
      <ul>
        {found.slice(0, MOST_RESULTS).map(({ section, excerpt }) => (
          <li key={linkTo(section)}>
            <a href={linkTo(section)}>{[...section.within, section.title].join(" › ")}</a>
            <p className="muted">{excerpt}</p>
          </li>
        ))}
      </ul>
    </>
  );
}
