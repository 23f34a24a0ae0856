import { RefreshCw } from "lucide-react";
import type { ReactElement } from "react";
import { Button } from "../ui/Button.tsx";
import { applyUpdate, useOffline } from "./offline.ts";

export function UpdateButton(): ReactElement | null {
  const update = useOffline((state) => state.update);
  return (
    update && (
      <Button
        icon={RefreshCw}
        title="A new version is ready. Reload this page into it."
        onClick={() => applyUpdate(update)}
      >
        Update
      </Button>
    )
  );
}
