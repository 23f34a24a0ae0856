import type { ReactNode } from "react";
import type { Scenario, SettingInfo } from "../../../client/protocol/index.ts";
import { useSessionState } from "../../../session/context.ts";
import { Button } from "../../../ui/Button.tsx";
import { useWorkspace } from "../../../workspace/context.ts";

interface OwnSchemesProps extends Pick<Scenario, "preset" | "set"> {
  settings: SettingInfo[];
}

/** A paper's preset may start from the paper's baseline. This offers the schemes named after it. */
export function OwnSchemes({ preset, set, settings }: OwnSchemesProps): ReactNode {
  const workspace = useWorkspace();
  const review = useSessionState((state) => state.review);
  if (review?.scenario.preset !== preset) return null;
  return settings.map(({ key, choices }) => {
    const own = choices.filter(({ value }) => value.startsWith(preset));
    const present = review.analysis.settings[key]?.presetValue;
    if (own.length === 0 || key in set || own.some(({ value }) => value === present)) return null;
    return (
      <div key={key} className="own-schemes" role="group" aria-label="The preset's own schemes">
        <span className="setting-note">This is the paper's baseline. Its own scheme:</span>
        {own.map(({ value, label }) => (
          <Button key={value} onClick={() => workspace.changeSettings({ [key]: value })}>
            {label}
          </Button>
        ))}
      </div>
    );
  });
}
