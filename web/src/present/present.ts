import { setFullScreen, setView } from "../ui/view.ts";

function present(): void {
  setView("present");
  setFullScreen(true);
}

export const PRESENT = { keys: ["P"], label: "Present", run: present };
