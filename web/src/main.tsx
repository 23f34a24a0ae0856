import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { loadFonts } from "./app/fonts.ts";
import { dismissComplaints } from "./ui/notices.ts";
import { onNavigate } from "./ui/route.ts";
import { followScrolling } from "./ui/scroll.ts";
import { applyTheme } from "./ui/theme.ts";
import { followView } from "./ui/view.ts";
import { storeForOffline } from "./offline/offline.ts";

// browser-check.js puts its notice in the root's place if the browser is too old.
const root = document.getElementById("root");
if (root) {
  applyTheme();
  followView();
  followScrolling();
  onNavigate(dismissComplaints);
  loadFonts();
  storeForOffline();
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
