// What the Present menu and the presenting bar both offer. The code behind it loads on first use.
import { Image } from "lucide-react";
import { lazy, type ReactElement, type ReactNode, Suspense, useState } from "react";
import { ErrorBoundary } from "../ui/ErrorBoundary.tsx";
import { MenuItem } from "../ui/Menu.tsx";
import { attempt } from "../ui/refusal.ts";
import { inView } from "../ui/view.ts";

const QrDialog = lazy(() => import("./QrDialog.tsx"));
const EmbedDialog = lazy(() => import("./EmbedDialog.tsx"));

/** Pauses the page, and gives the address of what is on screen. */
export type MakeLink = () => Promise<string>;

export interface LinkDialogProps {
  link: string;
  title: string;
  onClose: () => void;
}

const pageTitle = (): string => document.title.replace(/ · Offchip$/, "");

interface LinkDialogs {
  open: (kind: "qr" | "embed") => void;
  dialog: ReactNode;
}

export function useLinkDialogs(makeLink: MakeLink): LinkDialogs {
  const [shown, setShown] = useState<{ kind: "qr" | "embed"; link: string } | null>(null);
  const open: LinkDialogs["open"] = (kind) => {
    const made = makeLink().then((link) => setShown({ kind, link: inView(link, "page") }));
    attempt("No link could be made.", made);
  };
  const Shown = shown?.kind === "qr" ? QrDialog : EmbedDialog;
  const dialog = shown && (
    <ErrorBoundary>
      <Suspense>
        <Shown link={shown.link} title={pageTitle()} onClose={() => setShown(null)} />
      </Suspense>
    </ErrorBoundary>
  );
  return { open, dialog };
}

export function PictureItems({ makeLink }: { makeLink: MakeLink }): ReactElement {
  const save = async (format: "svg" | "png"): Promise<void> => {
    const [{ saveStage }, link] = await Promise.all([import("./picture.ts"), makeLink()]);
    await saveStage(format, pageTitle(), inView(link, "page"));
  };
  return (
    <>
      {(["svg", "png"] as const).map((format) => (
        <MenuItem
          key={format}
          icon={Image}
          onSelect={() => attempt("The stage could not be saved.", save(format))}
        >
          Save the stage as {format.toUpperCase()}
        </MenuItem>
      ))}
    </>
  );
}
