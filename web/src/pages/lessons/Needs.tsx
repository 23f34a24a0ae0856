import { Fragment, type ReactElement } from "react";
import { lessonLink } from "../../client/link.ts";
import type { LessonEntry, Lessons } from "../../course/course.ts";

export function Needs(props: { entry: LessonEntry; lessons: Lessons }): ReactElement | null {
  const { entry, lessons } = props;
  if (entry.needs.length === 0) return null;
  return (
    <p className="needs muted">
      Builds on{" "}
      {entry.needs.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && " · "}
          <a href={lessonLink(name)}>{lessons.get(name)?.title}</a>
        </Fragment>
      ))}
    </p>
  );
}
