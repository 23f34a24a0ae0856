import { create } from "zustand";

export interface Notice {
  /**
   * A remark goes by itself. A warning stays until the user moves on to another page or piece of
   * work, and an error also goes once a later attempt succeeds.
   */
  tone: "remark" | "warning" | "error";
  title: string;
  detail?: string;
  /** Its cause holds for the whole visit, so it stays until it is dismissed. */
  lasting?: boolean;
}

const REMARK_MS = 4_000;
const MOST_SHOWN = 3;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

/** The warnings and errors on screen that are about what the user last did. */
export const complaints = (): Notice[] =>
  useNotices.getState().notices.filter(({ tone, lasting }) => tone !== "remark" && !lasting);

export const dismissComplaints = (): void => complaints().forEach(dismiss);

export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => {
    const kept = notices.filter(({ tone, title }) => tone !== "remark" && title !== notice.title);
    return { notices: [...kept, notice].slice(-MOST_SHOWN) };
  });
  if (notice.tone === "remark") setTimeout(dismiss, REMARK_MS, notice);
}
