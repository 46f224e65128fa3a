// The mutants that need a test.
import { useMemo } from "preact/hooks";
import { Search, Select, Switch } from "../components/controls";
import { PagedTable } from "../components/table";
import { Downloads } from "../figures/download";
import { chosen, linkWith, type Route } from "../route";
import type { Mutant } from "../tables";
import { amount, counted, groupBy, matcher } from "../text";
import { Change } from "./line";

const reasons: Record<string, string> = {
  masked: "It changes the state, but no answer shows that. Check more of the result.",
  uninfected: "Tests reach it, but it never changes the state. Try other values, such as boundaries.",
  unreached: "No test runs this code.",
  survived: "It was compiled by itself, so PEST did not see whether it changes the state.",
};

const searchText = (row: Mutant) =>
  `${row.file}:${row.change_line} ${row.function} ${row.id} ${row.before}${row.original}${row.after} ${row.replacement}`.toLowerCase();

const exported = (row: Mutant) => ({
  rank: row.rank,
  id: row.id,
  file: row.file,
  line: row.change_line,
  column: row.change_column,
  function: row.function,
  operator: row.operator,
  original: row.original,
  replacement: row.replacement,
  status: row.status,
  why: row.why,
});

/** One filter's choices, each with its number of mutants. The empty one lets all through. */
function choicesOf(rows: Mutant[], column: "file" | "operator" | "why", all: string): [string, string][] {
  const groups = [...groupBy(rows, (row) => row[column] ?? "")].sort(([a], [b]) => a.localeCompare(b));
  return [["", all], ...groups.map(([name, own]): [string, string] => [name, `${name} (${amount(own.length)})`])];
}

export function Survivors({ route, name, mutants }: { route: Route; name: string; mutants: Mutant[] }) {
  const alive = useMemo(
    () => mutants.filter((row) => row.rank !== null).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0)),
    [mutants],
  );
  const choices = useMemo(
    () => ({
      why: choicesOf(alive, "why", "All"),
      in: choicesOf(alive, "file", "All files"),
      operator: choicesOf(alive, "operator", "All operators"),
    }),
    [alive],
  );
  const filter = (setting: keyof typeof choices) => ({
    route,
    setting,
    resets: { page: undefined },
    choices: choices[setting].length > 2 ? choices[setting] : [],
    value: chosen(
      choices[setting].map(([value]) => value),
      route.settings[setting],
    ),
  });
  const [why, file, operator] = [filter("why"), filter("in"), filter("operator")];
  const search = route.settings.search ?? "";
  const texts = useMemo(() => (search ? alive.map(searchText) : []), [alive, search !== ""]);
  const matches = matcher(search);
  const rows = alive.filter(
    (row, index) =>
      (!why.value || row.why === why.value) &&
      (!file.value || row.file === file.value) &&
      (!operator.value || row.operator === operator.value) &&
      matches(texts[index] ?? ""),
  );
  if (alive.length === 0) return <p>No mutant needs a test: each one is killed, or proved equivalent.</p>;
  return (
    <>
      <div class="controls">
        <Search route={route} label="Search the mutants" resets={{ page: undefined }} />
        <Switch label="Why it is alive" {...why} />
        <Select label="File" {...file} />
        <Select label="Operator" {...operator} />
        <Downloads name={`${name}-survivors`} rows={() => rows.map(exported)} />
      </div>
      <p role="status">
        <b>
          {rows.length < alive.length && `${amount(rows.length)} of `}
          {counted(alive.length, "mutant")} alive.
        </b>{" "}
        The places with the most come first, and each place is listed once before any is listed again.
      </p>
      <ul class="terms">
        {choices.why.slice(1).map(([reason]) => (
          <li>
            <dfn>{reason}</dfn>: {reasons[reason]}
          </li>
        ))}
      </ul>
      <PagedTable
        route={route}
        rows={rows}
        columns={[
          ["Rank", (row) => amount(row.rank), "number"],
          [
            "Place",
            (row) => (
              <>
                <a href={linkWith(route, { part: "source", file: row.file, line: String(row.line), page: undefined })}>
                  {row.file}:{row.change_line}:{row.change_column}
                </a>{" "}
                <span class="quiet">{row.function}</span>
              </>
            ),
          ],
          ["Change", (row) => <Change mutant={row} />, "prose"],
          ["Why", (row) => <span class="badge">{row.why}</span>],
          ["Operator", (row) => row.operator],
          ["Id", (row) => <span class="quiet">{row.id}</span>],
        ]}
      />
    </>
  );
}
