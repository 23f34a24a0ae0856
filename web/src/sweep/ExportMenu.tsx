import { ChevronDown, Download } from "lucide-react";
import type { ReactElement } from "react";
import { chartPng } from "../charts/png.ts";
import type { Provenance } from "../charts/svg.tsx";
import type { ChartData } from "../client/study/chart.ts";
import type { Findings } from "../client/study/export.ts";
import type { Overlay } from "../client/study/paper.ts";
import { Button } from "../ui/Button.tsx";
import { download } from "../ui/download.ts";
import { Menu, MenuItem } from "../ui/Menu.tsx";
import { notify } from "../ui/notices.ts";
import { attempt } from "../ui/refusal.ts";
import { desk } from "./desk.ts";

type Format = [label: string, extension: string, make: () => Promise<string | Blob>];

interface ExportMenuProps {
  findings: Findings;
  /** Without one, only the results can be exported. */
  chart?: ChartData;
  disabled?: boolean;
  overlay?: Overlay;
  version: string;
}

export function ExportMenu(props: ExportMenuProps): ReactElement {
  const { findings, chart, overlay, version, disabled } = props;
  const { study, plan, results } = findings;
  const { title } = study.scenario;

  async function figure(drawn: ChartData): Promise<[string, Provenance]> {
    const about = { title, version, study: await desk.call((core) => core.printStudy(study)) };
    const { chartSvg } = await import("../charts/svg.tsx");
    return [chartSvg(drawn, about, overlay), about];
  }

  const pictures = (drawn: ChartData): Format[] => [
    ["Figure as SVG", "svg", async () => (await figure(drawn))[0]],
    ["Figure as PNG", "png", async () => chartPng(...(await figure(drawn)))],
  ];
  const formats: Format[] = [
    ...(chart ? pictures(chart) : []),
    ["Results as CSV", "csv", () => desk.call((core) => core.studies.csv(findings))],
    ["Results as JSON", "json", () => desk.call((core) => core.studies.json(findings))],
  ];

  function save(extension: string, contents: string | Blob): void {
    download(title || "study", extension, contents);
    const left = plan.runs.filter(({ key }) => !results.get(key)).length;
    if (left === 0) return;
    notify({
      tone: "warning",
      title: "The export is incomplete.",
      detail: `${left} runs have not been made yet.`,
    });
  }

  return (
    <Menu
      align="end"
      trigger={
        <Button icon={Download} disabled={disabled}>
          Export <ChevronDown aria-hidden />
        </Button>
      }
    >
      {formats.map(([label, extension, make]) => (
        <MenuItem
          key={extension}
          onSelect={() =>
            attempt(
              "The export failed.",
              make().then((made) => save(extension, made)),
            )
          }
        >
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
