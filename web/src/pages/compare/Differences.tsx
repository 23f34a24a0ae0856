import type { ReactElement } from "react";
import { plainText } from "../../ui/format.ts";
import { settingsOf, valueLabel, variantName } from "../../ui/settings.ts";
import { letterOf } from "./comparison.ts";
import { type DeskProps, useEachVariant } from "./variants.ts";

export function VariantHeads({
  comparison,
  catalog,
  corner,
}: DeskProps & { corner: string }): ReactElement {
  return (
    <thead>
      <tr>
        <th scope="col">{corner}</th>
        {comparison.variants.map((changes, index) => (
          <th key={index} scope="col">
            <span className="variant-title">
              <span className="variant-letter">{letterOf(index)}</span>{" "}
              {variantName(catalog, changes)}
            </span>
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** Every setting on which the machines differ, including those that follow from a preset. */
export function Differences(props: DeskProps): ReactElement {
  const reviews = useEachVariant(props.desk, ({ review }) => review);
  const rows = settingsOf(props.catalog).flatMap((setting) => {
    const states = reviews.map((review) => {
      if (!review) return undefined;
      if (setting.key === "preset") return { value: review.scenario.preset, applies: true };
      const state = review.analysis.settings[setting.key];
      const written = review.problems.length > 0 ? review.scenario.set[setting.key] : undefined;
      return state && { ...state, value: written ?? state.value };
    });
    const values = new Set(states.flatMap((state) => state?.value ?? []));
    return values.size > 1 && states.some((state) => state?.applies) ? [{ setting, states }] : [];
  });
  return (
    <table className="compare-table" aria-label="Settings that differ">
      <VariantHeads {...props} corner="Settings that differ" />
      <tbody>
        {rows.map(({ setting, states }) => (
          <tr key={setting.key}>
            <th scope="row" title={plainText(setting.help)}>
              {setting.label} <code className="muted">{setting.key}</code>
            </th>
            {states.map((state, index) => (
              <td key={index}>
                {state && valueLabel(setting, state.value)}
                {state?.applies === false && <span className="muted"> (no effect)</span>}
              </td>
            ))}
          </tr>
        ))}
        {rows.length === 0 && reviews.every(Boolean) && (
          <tr>
            <td colSpan={reviews.length + 1} className="muted">
              None yet. Change a setting above a stage, or choose another under Vary.
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
