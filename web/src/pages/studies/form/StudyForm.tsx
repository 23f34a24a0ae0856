import type { ReactElement } from "react";
import type { Analysis, Axis, Catalog, Scenario, Study } from "../../../client/protocol/index.ts";
import type { Plan } from "../../../client/study/plan.ts";
import { desk, useAnswer } from "../../../sweep/desk.ts";
import { inBackground } from "../../../worker/connection.ts";
import { addAxis, replaceAxis, withBaseline } from "../work/axes.ts";
import { edit, useDraft } from "../work/draft.ts";
import { onPreset } from "../work/starter.ts";
import { settingAxis } from "../work/suggest.ts";
import { AxisCard, blankVariant } from "./AxisCard.tsx";
import { Code, Pairs, type Settable, settable, Value } from "./controls.tsx";
import { PickButton } from "./Picker.tsx";

const SEEDS = [1, 2, 3, 5, 10, 20, 30].map((count) => ({ value: `${count}`, label: `${count}` }));

const OTHER_AXES = [
  {
    key: ":variants",
    label: "Variants",
    group: "Other axes",
    help: "Named designs, each with several settings or a script of its own.",
  },
  {
    key: ":text",
    label: "Script text",
    group: "Other axes",
    help: "Words that fill a gap in the script, such as the name of a workload or a trace.",
  },
];

/** A baseline is most often the design with a protection left out. */
const startingAtNone = (item: Settable): Settable =>
  item.options.some(({ value }) => value === "none") ? { ...item, present: "none" } : item;

const analyse = (scenario: Scenario): Promise<Analysis> =>
  desk.call((core) => core.analyse(scenario));

export function StudyForm({
  study,
  plan,
  catalog,
}: {
  study: Study;
  plan?: Plan;
  catalog: Catalog;
}): ReactElement {
  const { scenario, axes } = study;
  const states = useAnswer(analyse, scenario).value?.settings;
  const presets = catalog.presets.map(({ name, title }) => ({ value: name, label: title }));
  const preset = {
    key: "preset",
    label: "Machine",
    group: "Presets",
    help: "The machine that the settings start from.",
    options: presets,
    present: scenario.preset,
  };
  const settings: Settable[] = catalog.settings.map((info) =>
    settable(info, states?.[info.key]?.value),
  );
  const varied = axes.flatMap((axis) => axis.settings);
  const unvaried = [...settings, preset].filter(({ key }) => !varied.includes(key));
  const asChoice = (axis: Axis, index: number): Settable => {
    const {
      label = axis.name,
      ticks = axis.variants.map(({ label: value }) => ({ value, label: value })),
    } = plan?.axes[index] ?? {};
    const own = settings.find(({ key }) => key === axis.settings[0])?.options ?? [];
    const options = own.length > 0 ? own : ticks;
    return {
      key: axis.name,
      label,
      group: "Axes",
      help: "Compare each point with one value of this axis.",
      options,
      present: ticks[0]?.value ?? "",
    };
  };

  async function newAxis(key: string): Promise<Axis> {
    const info = catalog.settings.find((setting) => setting.key === key);
    if (info) return settingAxis(info, scenario, analyse);
    const blank = { settings: [], values: [], variants: [] };
    if (key === "preset")
      return { ...blank, name: key, settings: [key], values: [scenario.preset] };
    if (key === ":text")
      return { ...blank, name: "pattern", values: ["sequential", "uniform", "zipf"] };
    return { ...blank, name: "Design", variants: ["A", "B"].map(blankVariant) };
  }

  async function add(key: string): Promise<void> {
    const id = useDraft.getState().draft?.id;
    const axis = await newAxis(key);
    // The study may have been edited meanwhile.
    const { draft } = useDraft.getState();
    if (draft && draft.id === id) edit(addAxis(draft.study, axis));
  }

  return (
    <>
      <section className="study-fields" aria-label="Axes">
        <h2>Vary</h2>
        {axes.map((axis, index) => (
          <AxisCard
            key={index}
            axis={axis}
            planned={plan?.axes[index]}
            settings={[...settings, preset]}
            onChange={(changed) => edit(replaceAxis(study, index, changed))}
          />
        ))}
        <PickButton
          title="Add an axis"
          items={[...OTHER_AXES, ...unvaried]}
          onPick={(key) => inBackground(add(key))}
        />
      </section>
      <section className="study-fields" aria-label="Baseline">
        <h2>Compare with</h2>
        <p className="muted">Each point's baseline is the same run with these changes.</p>
        <Pairs
          pairs={study.baseline}
          known={[...axes.map(asChoice), ...unvaried.map(startingAtNone)]}
          adds="Add to the baseline"
          onChange={(baseline) => edit(withBaseline(study, baseline))}
        />
      </section>
      <section className="study-fields" aria-label="Scenario">
        <h2>Scenario</h2>
        <Code
          label="Script"
          value={scenario.script}
          onChange={(script) => edit({ scenario: { ...scenario, script } })}
        />
        <Value
          label="Machine"
          value={scenario.preset}
          options={presets}
          onChange={(name) => edit({ scenario: onPreset(scenario, name) })}
        />
        <Value
          label="Seeds for each point"
          value={`${study.seeds}`}
          options={SEEDS}
          onChange={(seeds) => edit({ seeds: Number(seeds) })}
        />
        <Pairs
          pairs={scenario.set}
          known={settings}
          adds="Fix a setting"
          onChange={(set) => edit({ scenario: { ...scenario, set } })}
        />
      </section>
    </>
  );
}
