import { Popover } from "radix-ui";
import { lazy, type ReactElement, Suspense, useState } from "react";
import type { CommandInfo } from "../../client/protocol/index.ts";
import { useSessionState } from "../../session/context.ts";
import { Button } from "../../ui/Button.tsx";
import { ErrorBoundary } from "../../ui/ErrorBoundary.tsx";
import { useWorkspace } from "../context.ts";
import { plainText } from "../../ui/format.ts";
import { TRY_BUTTONS, type TryButton } from "./buttons.ts";
import { PowerButton } from "./PowerButton.tsx";
import "./try.css";

const CommandForm = lazy(() => import("./CommandForm.tsx"));

/** With `allows`, only those commands are offered, and nothing that edits the script elsewhere. */
export function TryButtons({
  allows,
}: {
  allows?: (command: CommandInfo) => boolean;
}): ReactElement {
  const all = useSessionState(({ catalog }) => catalog?.commands) ?? [];
  const commands = allows ? all.filter(allows) : all;
  return (
    <div className="try-buttons" role="group" aria-label="Add to the script">
      {TRY_BUTTONS.map((button) => (
        <Try key={button.label} button={button} commands={commands.filter(button.offers)} />
      ))}
      {!allows && <PowerButton />}
    </div>
  );
}

function Try({
  button,
  commands,
}: {
  button: TryButton;
  commands: CommandInfo[];
}): ReactElement | null {
  const workspace = useWorkspace();
  const [open, setOpen] = useState(false);
  const first = commands.find(({ name }) => name === button.usual) ?? commands[0];
  if (!first) return null;
  const tone = button.attack ? "attack" : "plain";
  const add = (line: string): void => {
    setOpen(false);
    workspace.act(line);
  };
  if (commands.length === 1 && first.usage === first.name) {
    return (
      <Button tone={tone} title={plainText(first.help)} onClick={() => add(first.name)}>
        {button.label.endsWith("…") ? first.name : button.label}
      </Button>
    );
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button tone={tone}>{button.label}</Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="popover"
          aria-label={button.label}
          side="top"
          align="end"
          sideOffset={6}
          collisionPadding={8}
        >
          <ErrorBoundary>
            <Suspense>
              <CommandForm commands={commands} first={first} onAdd={add} />
            </Suspense>
          </ErrorBoundary>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
