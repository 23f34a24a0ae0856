import { type ReactElement, useSyncExternalStore } from "react";
import { byName } from "../../bundled/names.ts";
import { formatLink } from "../../client/link.ts";
import type { Paper } from "../../client/protocol/index.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { desk, useAnswer } from "../../sweep/desk.ts";
import { Problems } from "../../ui/Problems.tsx";
import { onNavigate } from "../../ui/route.ts";
import { PaperView } from "./PaperView.tsx";
import "../../sweep/sweep.css";
import "./papers.css";

const TEXTS = byName(
  import.meta.glob<string>("../../../../scenarios/papers/*.toml", {
    query: "?raw",
    import: "default",
    eager: true,
  }),
);

const readPapers = (): Promise<(Paper & { id: string })[]> =>
  Promise.all(
    [...TEXTS].map(async ([id, text]) => ({
      id,
      ...(await desk.call((core) => core.parsePaper(text))),
    })),
  );

const idInAddress = (): string => /^#\/papers\/([^/?]+)/.exec(location.hash)?.[1] ?? "";

export default function Papers(): ReactElement {
  const id = useSyncExternalStore(onNavigate, idInAddress);
  const { value: papers, problems } = useAnswer(readPapers, null);
  const paper = papers?.find((candidate) => candidate.id === id);
  return (
    <>
      <AppHeader />
      <main className="shelf-page">
        <title>{`${paper?.name ?? "Papers"} · Offchip`}</title>
        <Problems problems={problems} />
        {paper && <PaperView key={id} paper={paper} />}
        {papers && !paper && <PaperList papers={papers} missing={id} />}
      </main>
    </>
  );
}

function PaperList({
  papers,
  missing,
}: {
  papers: (Paper & { id: string })[];
  missing: string;
}): ReactElement {
  return (
    <>
      <header>
        <h1>Papers</h1>
        <p>
          The designs that Offchip models. Each page recomputes its paper's results in your browser
          and sets them beside the published values, misses included.
        </p>
      </header>
      {missing && (
        <p className="note" data-verdict="bad" role="alert">
          There is no paper called “{missing.slice(0, 40)}”.
        </p>
      )}
      <ul className="cards">
        {papers.map(({ id, name, title, venue, idea, figures }) => (
          <li key={id} className="panel">
            <h2>
              <a href={formatLink({ page: `papers/${id}` })}>{name}</a>
            </h2>
            <p className="muted">
              <cite>{title}</cite>, {venue}
            </p>
            <p className="paper-teaser">{idea}</p>
            <p className="eyebrow">
              {figures.length} figures, {figures.flatMap(({ claims }) => claims).length} claims
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}
