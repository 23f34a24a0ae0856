import { createContext } from "react";

export interface PageName {
  /** The first part of the fragment's path: `#/workbench`. */
  path: string;
  /** Its name in the header. A page without one is reached only by link. */
  label?: string;
}

/** The site's pages, which the shell gives to every header. */
export const PagesContext = createContext<readonly PageName[]>([]);
