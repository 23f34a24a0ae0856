import { X } from "lucide-react";
import type { ReactElement } from "react";
import { IconButton } from "./Button.tsx";
import { dismiss, useNotices } from "./notices.ts";
import { Prose } from "./Prose.tsx";

export function NoticeStack(): ReactElement {
  const notices = useNotices((state) => state.notices);
  return (
    <section className="notices" aria-label="Notices" aria-live="polite">
      {notices.map((notice) => (
        <div
          key={notice.title}
          className="notice"
          data-tone={notice.tone}
          role={notice.tone === "error" ? "alert" : undefined}
        >
          <div>
            <strong>{notice.title}</strong>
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
