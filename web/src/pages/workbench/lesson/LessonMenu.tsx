import { ArrowLeft, ChevronDown, GraduationCap, Link } from "lucide-react";
import { lazy, type ReactElement, Suspense, useState } from "react";
import { wayBackTo } from "../../../course/return.ts";
import { Button } from "../../../ui/Button.tsx";
import { copyText } from "../../../ui/clipboard.ts";
import { ErrorBoundary } from "../../../ui/ErrorBoundary.tsx";
import { Menu, MenuGroup, MenuItem } from "../../../ui/Menu.tsx";
import { notify } from "../../../ui/notices.ts";
import { attempt } from "../../../ui/refusal.ts";
import { useWorkspace, useWorkspaceState } from "../../../workspace/context.ts";
import { lessonLinkTo } from "../work/share.ts";
import { ADDITIONS, type Addition } from "./lines.ts";
import "./lesson.css";

const AddDialog = lazy(() => import("./AddDialog.tsx"));

/** Turns the scenario into a lesson, and leads back to the lesson that it came from. */
export function LessonMenu(): ReactElement {
  const workspace = useWorkspace();
  const wayBack = useWorkspaceState(({ work }) => work && wayBackTo(work.scenario.title));
  const [adding, setAdding] = useState<Addition | null>(null);

  const play = async (): Promise<void> => location.assign(await lessonLinkTo(workspace));
  const copy = async (): Promise<void> => {
    const making = lessonLinkTo(workspace);
    const [address, copied] = await Promise.all([making, copyText(making)]);
    if (copied) {
      notify({ tone: "remark", title: "Link copied.", detail: "It opens this as a lesson." });
    } else {
      notify({ tone: "remark", title: "Copy the link from the address bar." });
      location.assign(address);
    }
  };
  const trigger = (
    <Button tone="quiet">
      Lesson <ChevronDown aria-hidden />
    </Button>
  );
  return (
    <div className="lesson-menu">
      {wayBack && (
        <a href={wayBack}>
          <ArrowLeft aria-hidden /> Back to lesson
        </a>
      )}
      <Menu trigger={trigger} align="end">
        <MenuItem icon={GraduationCap} onSelect={() => attempt("No link could be made.", play())}>
          Play this as a lesson
        </MenuItem>
        <MenuItem icon={Link} onSelect={() => attempt("No link could be made.", copy())}>
          Copy the lesson's link
        </MenuItem>
        <MenuGroup label="Add to the script">
          {Object.entries(ADDITIONS).map(([addition, { name }]) => (
            <MenuItem key={addition} onSelect={() => setAdding(addition as Addition)}>
              {name}…
            </MenuItem>
          ))}
        </MenuGroup>
      </Menu>
      <ErrorBoundary>
        <Suspense>
          {adding && <AddDialog addition={adding} onClose={() => setAdding(null)} />}
        </Suspense>
      </ErrorBoundary>
    </div>
  );
}
