import { BookA, CircleCheck, PencilLine } from "lucide-react";
import { type ReactElement, useEffect, useState } from "react";
import { formatLink, LESSONS, WORKBENCH } from "../../client/link.ts";
import { CHAPTERS, COURSE, type LessonEntry, type Lessons } from "../../course/course.ts";
import { AppHeader } from "../../header/AppHeader.tsx";
import { SavedList } from "../../saved/SavedList.tsx";
import { useSession } from "../../session/context.ts";
import { Session } from "../../session/session.ts";
import { Button } from "../../ui/Button.tsx";
import { inBackground } from "../../worker/connection.ts";
import { minutesOf, runThrough } from "./examine.ts";
import { glossaryLink } from "./glossary/terms.ts";
import { Needs } from "./Needs.tsx";
import { finishedLessons, type Progress, readProgress } from "./progress.ts";
import { STARTER } from "./starter.ts";
import "./gallery.css";

const progressIn = (name: string): Progress => readProgress({ name, variant: 0 });

/** To where the reader stopped. */
const linkOnward = (name: string): string =>
  formatLink({ page: `${LESSONS}/${name}`, at: progressIn(name).at });

const measured = new Map<string, number>();

/** Each lesson's length, which appears once the lesson has been run. */
function useMinutes(lessons: Lessons): ReadonlyMap<string, number> {
  const [minutes, setMinutes] = useState(() => new Map(measured));
  useEffect(() => {
    const session = new Session();
    const measure = async (): Promise<void> => {
      // A paper's machine takes seconds to run, and must not hold up the others.
      const isLarge = ({ name }: LessonEntry): number =>
        Number(lessons.get(name)?.preset !== "classroom");
      for (const { name } of COURSE.toSorted((a, b) => isLarge(a) - isLarge(b))) {
        const scenario = lessons.get(name);
        if (!scenario || measured.has(name)) continue;
        const run = await runThrough(session, scenario);
        if ("overview" in run) setMinutes(new Map(measured.set(name, minutesOf(run))));
      }
      session.close();
    };
    inBackground(measure());
    return () => session.close();
  }, [lessons]);
  return minutes;
}

export function Gallery({ lessons }: { lessons: Lessons }): ReactElement {
  const { connection } = useSession();
  const minutes = useMinutes(lessons);
  const [finished] = useState(finishedLessons);
  const next = COURSE.find(({ name }) => !finished.includes(name));
  const write = async (): Promise<void> => {
    const packed = await connection.call((core) => core.packScenario(STARTER));
    location.assign(formatLink({ page: WORKBENCH, packed, at: { line: 1, offset: 0 } }));
  };
  return (
    <>
      <title>Lessons · Offchip</title>
      <AppHeader />
      <main className="reading course">
        <div className="reading-head">
          <h1>Everything off the chip is hostile</h1>
          <p>
            {COURSE.length} short lessons on keeping memory and storage secret, unaltered and safe
            through a power cut. In each, you predict what a real attack will do, and then the
            simulator runs it.
          </p>
          <div className="actions">
            {next && (
              <a className="button" data-tone="primary" href={linkOnward(next.name)}>
                {finished.length > 0 || progressIn(next.name).at ? "Continue" : "Start"}:{" "}
                {lessons.get(next.name)?.title}
              </a>
            )}
            <a className="button" href={glossaryLink()}>
              <BookA aria-hidden /> Glossary
            </a>
            <Button icon={PencilLine} onClick={() => inBackground(write())}>
              Write a lesson
            </Button>
          </div>
        </div>
        <SavedList kinds={["lesson"]} heading="Your lessons" most={3} />
        {CHAPTERS.map(({ title, summary, lessons: entries }, index) => (
          <section key={title} aria-labelledby={`chapter-${index}`}>
            <h2 id={`chapter-${index}`}>
              <span className="chapter-number">{index + 1}</span> {title}
            </h2>
            <p className="chapter-summary">{summary}</p>
            <ul className="cards">
              {entries.map((entry) => (
                <Card
                  key={entry.name}
                  {...{ entry, lessons }}
                  minutes={minutes.get(entry.name)}
                  finished={finished.includes(entry.name)}
                />
              ))}
            </ul>
          </section>
        ))}
      </main>
    </>
  );
}

interface CardProps {
  entry: LessonEntry;
  lessons: Lessons;
  minutes: number | undefined;
  finished: boolean;
}

function Card({ entry, lessons, minutes, finished }: CardProps): ReactElement {
  const { at, score } = progressIn(entry.name);
  return (
    <li className="lesson-card panel">
      <p className="eyebrow">
        <span>Lesson {COURSE.indexOf(entry) + 1}</span>
        {minutes !== undefined && <span>{minutes} min</span>}
        {finished && (
          <span className="lesson-done">
            <CircleCheck aria-hidden /> Done
            {score && score.tried > 0 && `, ${score.right} of ${score.tried}`}
          </span>
        )}
        {at && !finished && <span>Begun</span>}
      </p>
      <h3>
        <a href={linkOnward(entry.name)}>{lessons.get(entry.name)?.title}</a>
      </h3>
      <p>{entry.question}</p>
      <Needs entry={entry} lessons={lessons} />
    </li>
  );
}
