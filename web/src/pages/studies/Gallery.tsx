import { FolderOpen, Plus, Wrench } from "lucide-react";
import { type ReactElement, useState } from "react";
import { formatLink, STUDIES } from "../../client/link.ts";
import type { Study } from "../../client/protocol/index.ts";
import { SavedList } from "../../saved/SavedList.tsx";
import { desk, useAnswer } from "../../sweep/desk.ts";
import { Button } from "../../ui/Button.tsx";
import { Prose } from "../../ui/Prose.tsx";
import { attempt } from "../../ui/refusal.ts";
import { tabWork } from "../../workspace/autosave.ts";
import { openInNewEntry } from "./work/address.ts";
import { STUDY_TEXTS } from "./work/bundled.ts";
import { draftOf } from "./work/draft.ts";
import { chooseFile } from "./work/files.ts";

const readBundled = (): Promise<{ name: string; study: Study }[]> =>
  Promise.all(
    [...STUDY_TEXTS].map(async ([name, text]) => ({ name, study: (await draftOf(text)).study })),
  );

export function Gallery(): ReactElement {
  const bundled = useAnswer(readBundled, null).value ?? [];
  const [bench] = useState(() => tabWork());
  const fromBench = async (): Promise<void> => {
    if (!bench) return;
    const text = await desk.call((core) => core.printScenario(bench.scenario, bench.text));
    openInNewEntry(await draftOf(text));
  };
  return (
    <main className="shelf-page">
      <title>Studies · Offchip</title>
      <header>
        <h1>Studies</h1>
        <p>
          Ask “what if”. A study runs one scenario across a range of designs, and draws the result
          as a figure that you can export.
        </p>
        <div className="study-actions">
          <a className="button" data-tone="primary" href={formatLink({ page: `${STUDIES}/new` })}>
            <Plus aria-hidden /> New study
          </a>
          {bench && (
            <Button icon={Wrench} onClick={() => attempt("It could not be opened.", fromBench())}>
              Start from the workbench's scenario
            </Button>
          )}
          <Button icon={FolderOpen} onClick={chooseFile}>
            Open a file…
          </Button>
        </div>
      </header>
      <SavedList kinds={["study"]} heading="Your studies" most={6} />
      <section aria-label="Examples">
        <h2>Examples to run and change</h2>
        <ul className="cards">
          {bundled.map(({ name, study }) => (
            <li key={name} className="panel">
              <h3>
                <a href={formatLink({ page: `${STUDIES}/${name}` })}>{study.scenario.title}</a>
              </h3>
              <p>
                <Prose text={study.description} />
              </p>
            </li>
          ))}
        </ul>
      </section>
    </main>
  );
}
