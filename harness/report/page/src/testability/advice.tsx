import { useMemo } from "preact/hooks";
import { PagedTable } from "../components/table";
import { linkWith, type Route } from "../route";
import type { SourceTables } from "../tables";
import { linesOf } from "../text";

export function RankedAdvice({ route, tables }: { route: Route; tables: SourceTables }) {
  const code = useMemo(() => new Map(tables.files.map(({ file, text }) => [file, linesOf(text)])), [tables]);
  return (
    <PagedTable
      route={route}
      rows={tables.advice}
      columns={[
        ["Rank", (row) => row.rank, "number"],
        [
          "Line",
          ({ file, line }) => (
            <a href={linkWith(route, { part: "source", page: undefined, file, line: String(line) })}>
              {file}:{line}
            </a>
          ),
        ],
        ["Code", ({ file, line }) => <code>{code.get(file)?.[line - 1]?.trim().slice(0, 200)}</code>, "prose"],
        ["Advice", (row) => <span class="badge">{row.advice}</span>],
        ["Why", (row) => row.reason, "prose"],
      ]}
    />
  );
}
