import { DataTable } from "../controls";
import { linkWith, type Route } from "../route";
import type { SourceTables } from "../tables";

export function RankedAdvice({ route, rows }: { route: Route; rows: SourceTables["advice"] }) {
  return (
    <DataTable
      rows={rows}
      columns={[
        ["Rank", (row) => row.rank, "number"],
        [
          "Line",
          ({ file, line }) => (
            <a href={linkWith(route, { part: undefined, file, line: String(line) })}>
              {file}:{line}
            </a>
          ),
        ],
        ["Advice", (row) => <span class="badge">{row.advice}</span>],
        ["Why", (row) => row.reason],
      ]}
    />
  );
}
