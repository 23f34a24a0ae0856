import { X } from "lucide-react";
import { type ReactElement, useLayoutEffect, useRef } from "react";
import { IconButton } from "./Button.tsx";
import { dismiss, useNotices } from "./notices.ts";
import { Prose } from "./Prose.tsx";

const PLACE_EVERY_MS = 100;

export function NoticeStack(): ReactElement {
  const notices = useNotices((state) => state.notices);
  const stack = useRef<HTMLElement>(null);
  // They stand below the header, which has one to four rows and may scroll away.
  useLayoutEffect(() => {
    if (notices.length === 0) return;
    const place = (): void => {
      const below = document.querySelector(".app-header")?.getBoundingClientRect().bottom ?? 0;
      stack.current?.style.setProperty("top", `${Math.max(below, 0)}px`);
    };
    const timer = setInterval(place, PLACE_EVERY_MS);
    place();
    return () => clearInterval(timer);
  }, [notices]);
  return (
    <section ref={stack} className="notices" aria-label="Notices" aria-live="polite">
      {notices.map((notice) => (
        <div
          key={notice.title}
          className="notice"
          data-tone={notice.tone}
          role={notice.tone === "error" ? "alert" : undefined}
        >
          <div>
            <strong>
              <Prose text={notice.title} />
            </strong>
            {notice.detail && (
              <p>
                <Prose text={notice.detail} />
              </p>
            )}
          </div>
          <IconButton
            icon={X}
            label="Dismiss"
            onClick={() => {
              dismiss(notice);
            }}
          />
        </div>
      ))}
    </section>
  );
}
