import type { ReactElement } from "react";
import { Dialog } from "./Dialog.tsx";
import type { Shortcut } from "./shortcuts.ts";

interface KeyHelpProps {
  groups: Record<string, Omit<Shortcut, "run">[]>;
  onClose: () => void;
}

export function KeyHelp({ groups, onClose }: KeyHelpProps): ReactElement {
  return (
    <Dialog title="Keys" size="large" onClose={onClose}>
      <div className="dialog-body key-help" tabIndex={0} role="group" aria-label="List of keys">
        {Object.entries(groups).map(([heading, shortcuts]) => (
          <section key={heading}>
            <h3 className="eyebrow">{heading}</h3>
            <dl>
              {shortcuts.map(({ keys, label }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
