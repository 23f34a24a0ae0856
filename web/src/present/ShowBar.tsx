import { Image, Keyboard, Maximize, QrCode, SquareArrowOutUpRight, SunMoon, X } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from "react";
import { Button, IconButton } from "../ui/Button.tsx";
import { KeyHelp } from "../ui/KeyHelp.tsx";
import { Menu } from "../ui/Menu.tsx";
import { type Shortcut, useShortcuts } from "../ui/shortcuts.ts";
import { ThemeMenu } from "../ui/ThemeMenu.tsx";
import { inView, setFullScreen, setView } from "../ui/view.ts";
import { BACK_KEYS, NEXT_KEYS, useClickerPastPopups } from "./clicker.tsx";
import { type MakeLink, PictureItems, useLinkDialogs } from "./sharing.tsx";
import "./show-bar.css";

interface ShowBarProps {
  view: "present" | "embed";
  makeLink: MakeLink | undefined;
  children: ReactNode;
}

const IDLE_AFTER_MS = 3_000;

const currentLink = (): Promise<string> => Promise.resolve(location.href);
const toggleFullScreen = (): void => setFullScreen(!document.fullscreenElement);

/** Takes the header's place while a page is presented or embedded. */
export default function ShowBar({
  view,
  makeLink = currentLink,
  children,
}: ShowBarProps): ReactElement {
  return view === "embed" ? <EmbedBar /> : <PresentBar makeLink={makeLink}>{children}</PresentBar>;
}

function EmbedBar(): ReactElement {
  // The address follows the step without any event, so it is read at the last moment.
  const refresh = ({ currentTarget }: { currentTarget: HTMLAnchorElement }): void => {
    currentTarget.href = inView(location.href, "page");
  };
  return (
    <header className="embed-bar">
      <a
        href={inView(location.href, "page")}
        target="_blank"
        rel="noopener"
        onClick={refresh}
        onPointerDown={refresh}
      >
        Open in Offchip <SquareArrowOutUpRight aria-hidden />
      </a>
      {document.fullscreenEnabled && (
        <IconButton icon={Maximize} label="Full screen" onClick={toggleFullScreen} />
      )}
    </header>
  );
}

function usePointerIdle(): boolean {
  const [idle, setIdle] = useState(false);
  useEffect(() => {
    let timer = setTimeout(setIdle, IDLE_AFTER_MS, true);
    const wake = (): void => {
      setIdle(false);
      clearTimeout(timer);
      timer = setTimeout(setIdle, IDLE_AFTER_MS, true);
    };
    const stop = new AbortController();
    window.addEventListener("pointermove", wake, stop);
    window.addEventListener("pointerdown", wake, stop);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, []);
  return idle;
}

function PresentBar({
  makeLink,
  children,
}: {
  makeLink: MakeLink;
  children: ReactNode;
}): ReactElement {
  const { open, dialog } = useLinkDialogs(makeLink);
  const [over, setOver] = useState<"keys" | "blank" | null>(null);
  const idle = usePointerIdle();
  const leave = (): void => setView("page");
  const keys: Shortcut[] = [
    { keys: ["B", "."], label: "Blank the screen", run: () => setOver("blank") },
    { keys: ["Q"], label: "QR code", run: () => open("qr") },
    { keys: ["F"], label: "Full screen, on or off", run: toggleFullScreen },
    // A clicker's start button sends these, which would otherwise reload the page.
    { keys: ["F5", "Shift+F5"], label: "Full screen", run: () => setFullScreen(true) },
    { keys: ["?"], label: "Show these keys", run: () => setOver("keys") },
    { keys: ["Esc"], label: "Stop presenting", run: leave },
  ];
  useShortcuts(keys, { first: true });
  useClickerPastPopups();
  const moves = [
    { keys: NEXT_KEYS, label: "Next" },
    { keys: BACK_KEYS, label: "Back" },
    { keys: ["Space"], label: "Play or pause" },
  ];
  return (
    <>
      <header className="present-bar" data-idle={idle || undefined}>
        {children}
        <IconButton icon={QrCode} label="QR code" shortcut="Q" onClick={() => open("qr")} />
        <Menu trigger={<IconButton icon={Image} label="Save the stage" />} align="end">
          <PictureItems makeLink={makeLink} />
        </Menu>
        <ThemeMenu trigger={<IconButton icon={SunMoon} label="Theme" />} />
        <IconButton icon={Keyboard} label="Keys" shortcut="?" onClick={() => setOver("keys")} />
        {document.fullscreenEnabled && (
          <IconButton icon={Maximize} label="Full screen" shortcut="F" onClick={toggleFullScreen} />
        )}
        <Button icon={X} title="Stop presenting (Esc)" onClick={leave}>
          Stop presenting
        </Button>
      </header>
      {dialog}
      {over === "keys" && (
        <KeyHelp groups={{ Move: moves, Present: keys }} onClose={() => setOver(null)} />
      )}
      {over === "blank" && <Blank onClose={() => setOver(null)} />}
    </>
  );
}

/** Any key or click brings the picture back, and does nothing else. */
function Blank({ onClose }: { onClose: () => void }): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
  }, []);
  return (
    <dialog
      ref={dialog}
      className="blank-screen"
      aria-label="The screen is blank. Press any key."
      onClick={onClose}
      onClose={onClose}
      onKeyDown={(event) => {
        event.preventDefault();
        onClose();
      }}
    />
  );
}
