import { SquareArrowOutUpRight, X } from "lucide-react";
import { type ReactElement, useId } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { describeProblem } from "../../client/problem.ts";
import type { Problem } from "../../client/protocol/index.ts";
import { Caption } from "../../player/Caption.tsx";
import { OutcomeBanner } from "../../player/OutcomeBanner.tsx";
import { StageBox } from "../../player/StageBox.tsx";
import { useSession, useSessionState } from "../../session/context.ts";
import { stepMsOf } from "../../session/pace.ts";
import { Button, IconButton } from "../../ui/Button.tsx";
import { plainText } from "../../ui/format.ts";
import { Prose } from "../../ui/Prose.tsx";
import { attempt } from "../../ui/refusal.ts";
import { SettingControl } from "../../ui/SettingControl.tsx";
import { describeChanges, type Setting, settingOf } from "../../ui/settings.ts";
import { FEWEST_VARIANTS, letterOf, variedKeys, withoutVariant } from "./comparison.ts";
import type { DeskProps } from "./variants.ts";

type CardProps = DeskProps & { index: number };

/** One variant: the settings that it differs in, its stage and its caption. */
export function VariantCard(props: CardProps): ReactElement {
  const { desk, comparison, catalog, index } = props;
  const { scenario, variants } = comparison;
  const letter = letterOf(index);
  const settings = useSessionState(({ review }) => review?.analysis.settings);
  const problems = useSessionState(useShallow(({ review }) => review?.problems ?? []));
  const waiting = useStore(useSession().traces.store, ({ wait }) => wait !== null);
  const valueOf = (key: string): string =>
    variants[index]?.[key] ??
    (key === "preset"
      ? scenario.preset
      : (scenario.set[key] ?? settings?.[key]?.presetValue ?? ""));
  const refused = problems.length > 0 && !waiting;
  return (
    <section className="variant panel" aria-label={`Variant ${letter}`}>
      <div className="variant-head">
        <h2 className="variant-letter">{letter}</h2>
        <div className="variant-fields">
          {variedKeys(variants, catalog).map((key) => (
            <VariantField
              key={key}
              setting={settingOf(catalog, key)}
              value={valueOf(key)}
              idle={!refused && settings?.[key]?.applies === false}
              onChange={(value) => desk.changeVariant(index, { [key]: value })}
            />
          ))}
        </div>
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`Open ${letter} in the workbench`}
          onClick={() => attempt("It could not be opened.", desk.openInWorkbench(index))}
        />
        {variants.length > FEWEST_VARIANTS && (
          <IconButton
            icon={X}
            label={`Remove ${letter}`}
            onClick={() => desk.edit(withoutVariant(comparison, index))}
          />
        )}
      </div>
      {refused ? <Refusal {...props} problems={problems} /> : <Running {...props} />}
    </section>
  );
}

interface FieldProps {
  setting: Setting;
  value: string;
  /** The variant's other settings leave this one without effect. */
  idle: boolean;
  onChange: (value: string) => void;
}

function VariantField({ setting, value, idle, onChange }: FieldProps): ReactElement {
  const id = useId();
  const { label, help, choices } = setting;
  return (
    <>
      <label htmlFor={id} title={plainText(help)}>
        {label}
        {idle && <em> (no effect)</em>}
      </label>
      <SettingControl
        id={id}
        value={value}
        choices={choices}
        onChange={(text) => text !== "" && onChange(text)}
      />
    </>
  );
}

function Running({ desk }: CardProps): ReactElement {
  const stepMs = useStore(desk.lockstep.store, stepMsOf);
  return (
    <>
      <div className="session-stage">
        <StageBox stepMs={stepMs} />
      </div>
      <div className="variant-story">
        <Caption />
        <OutcomeBanner />
      </div>
    </>
  );
}

function Refusal({
  desk,
  catalog,
  index,
  problems,
}: CardProps & { problems: Problem[] }): ReactElement {
  return (
    <div className="variant-refusal" role="alert">
      <h3>This variant cannot run</h3>
      {problems.slice(0, 3).map((problem, at) => {
        const { place, cause, fix } = describeProblem(problem);
        return (
          <div key={at}>
            <p>
              <Prose
                text={`${problem.site.in === "script" ? `In ${place}: ` : ""}${cause} ${fix}`}
              />
            </p>
            {Object.keys(problem.remedy).length > 0 && (
              <Button tone="primary" onClick={() => desk.changeVariant(index, problem.remedy)}>
                Set {describeChanges(catalog, problem.remedy, " to ")}
              </Button>
            )}
          </div>
        );
      })}
    </div>
  );
}
