import type { ReactElement } from "react";
import type {
  TraceChoice,
  TraceChoices,
  TraceOptions,
  TracePreview,
  TraceSummary,
} from "../client/protocol/index.ts";

interface TraceFormProps {
  choices: TraceChoices;
  options: TraceOptions;
  summary: TraceSummary | undefined;
  preview: TracePreview | null;
  onChange: (options: TraceOptions) => void;
}

const MAPPED = { name: "columns", title: "Other: map the columns" };
const ENTRIES = [
  { name: "core", title: "Core and caches" },
  { name: "controller", title: "Memory controller" },
];
const BAD_LINES = [
  { name: "", title: "Stop at the first" },
  { name: "skip", title: "Skip and count them" },
];

function optionList(choices: TraceChoice[]): ReactElement[] {
  return choices.map(({ name, title }) => (
    <option key={name} value={name}>
      {title}
    </option>
  ));
}

/** The reader's guesses, each of which can be corrected, above the file's first lines. */
export function TraceForm({
  choices,
  options,
  summary,
  preview,
  onChange,
}: TraceFormProps): ReactElement {
  const field = (
    label: string,
    key: "unit" | "enters" | "bad",
    list: TraceChoice[],
    found?: string | null,
  ): ReactElement => (
    <label>
      {label}
      <select
        value={options[key] ?? found ?? ""}
        onChange={({ target }) => onChange({ ...options, [key]: target.value || undefined })}
      >
        {optionList(list)}
      </select>
    </label>
  );
  const chooseFormat = (name: string): void => {
    const { bad } = options;
    if (name === MAPPED.name) onChange({ bad, columns: preview?.columns.join(",") });
    else onChange({ bad, format: name || undefined });
  };
  const found = !options.format && !options.columns && summary?.formatTitle;
  const formats = [
    { name: "", title: found ? `${found} (detected)` : "Detect it" },
    ...choices.formats,
  ];
  const onDrive = summary?.entry === "drive";
  const units = choices.units.filter(({ name }) => !onDrive || name !== "cycles");
  const unitList = summary ? units : [{ name: "", title: "Guess it" }, ...units];
  return (
    <>
      <div className="trace-fields">
        <label>
          Format
          <select
            value={options.columns ? MAPPED.name : (options.format ?? "")}
            onChange={({ target }) => chooseFormat(target.value)}
          >
            {optionList(preview ? [...formats, MAPPED] : formats)}
          </select>
        </label>
        {(summary ? summary.timeUnit !== null : preview !== null) &&
          field("Time unit", "unit", unitList, summary?.timeUnit)}
        {(summary ? !onDrive : options.enters !== undefined) &&
          field("Enters at", "enters", ENTRIES, summary?.entry)}
        {field("Bad lines", "bad", BAD_LINES)}
      </div>
      {preview && <Preview {...{ choices, options, preview, onChange }} />}
    </>
  );
}

function Preview(props: Omit<TraceFormProps, "summary"> & { preview: TracePreview }): ReactElement {
  const { choices, options, preview, onChange } = props;
  const given = options.columns?.split(",");
  const roles = preview.columns.map((_, at) => given?.[at] ?? "-");
  const cells = (row: string[], Cell: "td" | "th"): ReactElement[] =>
    roles.map((_, at) => <Cell key={at}>{row[at]}</Cell>);
  const chooseRole = (at: number, role: string): void => {
    const columns = roles.map((old, column) => (column === at ? role : old)).join(",");
    onChange({ ...options, enters: undefined, columns });
  };
  return (
    <div className="trace-preview" role="group" aria-label="First lines" tabIndex={0}>
      <table>
        <thead>
          {given && (
            <tr>
              {roles.map((role, at) => (
                <td key={at}>
                  <select
                    aria-label={`Column ${at + 1} holds`}
                    value={role}
                    onChange={({ target }) => chooseRole(at, target.value)}
                  >
                    {optionList(choices.columns)}
                  </select>
                </td>
              ))}
            </tr>
          )}
          {preview.header.length > 0 && <tr>{cells(preview.header, "th")}</tr>}
        </thead>
        <tbody>
          {preview.rows.map((row, index) => (
            <tr key={index}>{cells(row, "td")}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
