export const STAGE_KEYS = {
  picture: { keys: ["C"], label: "Close-up or machine" },
  zoomIn: { keys: ["Z"], label: "Zoom in" },
  zoomOut: { keys: ["Shift+Z"], label: "Zoom out" },
  follow: { keys: ["0"], label: "Follow the action" },
};
