import type { ComponentChildren } from "preact";
import { linkWith, type Route, type Settings } from "./route";
import type { Report } from "./tables";

export interface ViewProps {
  report: Report;
  route: Route;
}

interface ChoiceProps {
  route: Route;
  label: string;
  setting: string;
  value: string;
  choices: (string | [value: string, label: string])[];
  resets?: Settings; // settings that lose their meaning when this one changes
}

function pairsOf({ choices }: ChoiceProps): [string, string][] {
  return choices.map((choice) => (typeof choice === "string" ? [choice, choice || "All modules"] : choice));
}

/** A drop-down list for one setting; nothing if there is no choice. */
export function Select(props: ChoiceProps) {
  const { route, label, setting, value, resets } = props;
  if (props.choices.length < 2) return null;
  return (
    <label class="control">
      <span>{label}</span>
      <select
        name={setting}
        value={value}
        onChange={(event) => location.assign(linkWith(route, { ...resets, [setting]: event.currentTarget.value }))}
      >
        {pairsOf(props).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The same as a row of links. */
export function Switch(props: ChoiceProps) {
  const { route, label, setting, value, resets } = props;
  if (props.choices.length < 2) return null;
  return (
    <div class="switch" role="group" aria-label={label}>
      {pairsOf(props).map(([choice, text]) => (
        <a key={choice} href={linkWith(route, { ...resets, [setting]: choice })} aria-current={choice === value}>
          {text}
        </a>
      ))}
    </div>
  );
}

export type Column<Row> = [heading: string, cell: (row: Row) => ComponentChildren, kind?: "number"];

export function DataTable<Row>({ rows, columns }: { rows: Row[]; columns: Column<Row>[] }) {
  return (
    <div class="scrolls">
      <table class="data">
        <thead>
          <tr>
            {columns.map(([heading, , kind]) => (
              <th scope="col" class={kind}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(([, cell, kind]) => (
                <td class={kind}>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Waiting() {
  return (
    <p class="quiet" aria-busy="true">
      Unpacking…
    </p>
  );
}
