import type { Extension } from "@codemirror/state";
import { type ReactElement, useEffect, useRef } from "react";
import { useSessionState } from "../../session/context.ts";
import { useWorkspace } from "../context.ts";
import { mountEditor } from "./editor.ts";
import "./script.css";

export default function ScriptEditor({ extension }: { extension?: Extension }): ReactElement {
  const workspace = useWorkspace();
  const catalog = useSessionState((state) => state.catalog);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    return box.current && catalog
      ? mountEditor(box.current, workspace, catalog, extension)
      : undefined;
  }, [workspace, catalog, extension]);
  return <div ref={box} className="script-editor" />;
}
