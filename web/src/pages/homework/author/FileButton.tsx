import { FolderOpen } from "lucide-react";
import { type ReactElement, useRef } from "react";
import { inputError } from "../../../client/problem.ts";
import { Button } from "../../../ui/Button.tsx";

export function FileButton({
  label,
  onChoose,
}: {
  label: string;
  onChoose: (file: File) => void;
}): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button icon={FolderOpen} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) onChoose(target.files[0]);
          target.value = "";
        }}
      />
    </>
  );
}

export async function bytesOf(file: File, limitMiB: number): Promise<Uint8Array> {
  const fix = "Check that this is the right file.";
  if (file.size > limitMiB * 2 ** 20)
    throw inputError(`The file is over the limit of ${limitMiB} MiB.`, fix);
  const buffer = await file.arrayBuffer().catch(() => {
    throw inputError("The file cannot be read, or has changed.", "Choose it again.");
  });
  return new Uint8Array(buffer);
}
