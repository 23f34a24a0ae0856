import { type ComponentType, lazy } from "react";
import type { PageName } from "../header/pages.ts";
import { Home } from "../pages/home/Home.tsx";

interface Page extends PageName {
  View: ComponentType;
}

/** Every page, in the header's order. Only the home page comes with the shell. */
// prettier-ignore
export const PAGES: Page[] = [
  { path: "", View: Home },
  { path: "workbench", label: "Workbench", View: lazy(() => import("../pages/workbench/Workbench.tsx")) },
  { path: "lessons", label: "Lessons", View: lazy(() => import("../pages/lessons/LessonsPage.tsx")) },
  { path: "glossary", View: lazy(() => import("../pages/lessons/glossary/GlossaryPage.tsx")) },
  { path: "lab", label: "Lab", View: lazy(() => import("../pages/lab/LabPage.tsx")) },
  { path: "compare", label: "Compare", View: lazy(() => import("../pages/compare/Compare.tsx")) },
  { path: "studies", label: "Studies", View: lazy(() => import("../pages/studies/Studies.tsx")) },
  { path: "papers", label: "Papers", View: lazy(() => import("../pages/papers/Papers.tsx")) },
  { path: "homework", label: "Homework", View: lazy(() => import("../pages/homework/HomeworkPage.tsx")) },
  { path: "manual", View: lazy(() => import("../pages/manual/ManualPage.tsx")) },
];
