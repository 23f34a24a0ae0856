import { create } from "zustand";

export interface Notice {
  /** A passing remark goes by itself; a warning or an error stays until it is dismissed. */
  tone: "remark" | "warning" | "error";
  title: string;
  detail?: string;
}

const REMARK_MS = 4_000;
const MOST_SHOWN = 3;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => {
    const kept = notices.filter(({ tone, title }) => tone !== "remark" && title !== notice.title);
    return { notices: [...kept, notice].slice(-MOST_SHOWN) };
  });
  if (notice.tone === "remark") setTimeout(dismiss, REMARK_MS, notice);
}
