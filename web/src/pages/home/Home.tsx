import { lazy, type ReactElement, Suspense } from "react";
import {
  COMPARE,
  formatLink,
  lessonLink,
  LAB,
  LESSONS,
  MANUAL,
  STUDIES,
  WORKBENCH,
} from "../../client/link.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SavedList } from "../../saved/SavedList.tsx";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import "./home.css";

const BitFlip = lazy(() => import("./BitFlip.tsx"));

const WAYS = [
  {
    who: "Students",
    title: "Take the course",
    page: LESSONS,
    about:
      "Short lessons, from a snooped bus to secure storage. Predict what happens, then watch it.",
    more: [
      ["Design a scheme, and watch it break", LAB],
      ["Ten-minute tutorial", `${MANUAL}/tutorial`],
    ],
  },
  {
    who: "Lecturers",
    title: "Build a demonstration",
    page: WORKBENCH,
    about: "Choose a machine, attack it step by step, then present it or send it as a link.",
    more: [
      ["Which scheme stops which attack", `${COMPARE}/matrix`],
      ["Set homework", "homework"],
      ["Lecturers' guide", `${MANUAL}/lecturers`],
    ],
  },
  {
    who: "Researchers",
    title: "Ask what if",
    page: STUDIES,
    about: "Sweep any setting over a workload or your own trace, and export the figure.",
    more: [
      ["Published systems, claim by claim", "papers"],
      ["Researchers' guide", `${MANUAL}/researchers`],
    ],
  },
];

export function Home(): ReactElement {
  return (
    <>
      <title>Offchip</title>
      <AppHeader />
      <main className="home">
        <div className="home-words">
          <h1>Everything outside the processor chip is hostile.</h1>
          <p>
            Offchip simulates such a computer on real ciphertext, so that you can watch how its
            memory and storage are protected, attack them, and measure the cost.
          </p>
          <a className="button" data-tone="primary" href={lessonLink("snooping")}>
            Start the first lesson
          </a>
          <SavedList heading="Your work" most={2} />
        </div>
        <section className="home-figure panel" aria-label="Flip a bit">
          <ErrorBoundary>
            <Suspense fallback={<p className="placeholder">Starting the machine…</p>}>
              <BitFlip />
            </Suspense>
          </ErrorBoundary>
        </section>
        <ul className="cards">
          {WAYS.map(({ who, title, page, about, more = [] }) => (
            <li key={who} className="panel">
              <span className="eyebrow">{who}</span>
              <h2>
                <a href={formatLink({ page })}>{title}</a>
              </h2>
              <p>{about}</p>
              <p className="home-more">
                {more.map(([name, page = ""]) => (
                  <a key={page} href={formatLink({ page })}>
                    {name}
                  </a>
                ))}
              </p>
            </li>
          ))}
        </ul>
      </main>
    </>
  );
}
