import { type Column, DataTable } from "../components/table";
import type { Mutant, SourceTables } from "../tables";
import { boundedRate, counted, rate } from "../text";

export function Change({ mutant }: { mutant: Mutant }) {
  return (
    <code>
      {mutant.before}
      <del>{mutant.original}</del>
      <ins>{mutant.replacement}</ins>
      {mutant.after}
    </code>
  );
}

function Mutants({ rows }: { rows: Mutant[] }) {
  const columns: Column<Mutant>[] = [
    ["Change", (row) => <Change mutant={row} />, "prose"],
    ["Operator", (row) => row.operator],
    ["Id", (row) => <span class="quiet">{row.id}</span>],
  ];
  if (rows.some((row) => row.status !== null)) columns.push(["Status", (row) => row.status]);
  if (rows.some((row) => row.infection !== null)) columns.push(["Infection", (row) => rate(row.infection), "number"]);
  return <DataTable rows={rows} columns={columns} />;
}

export function LineDetails({ tables, file, line }: { tables: SourceTables; file: string; line: number }) {
  const isHere = (row: { file: string; line: number }) => row.line === line && row.file === file;
  const locations = tables.locations.filter(isHere);
  const measured = locations.filter((row) => row.execution !== null);
  const mutants = tables.mutants.filter(isHere);
  const survivors = mutants.filter((row) => row.rank !== null);
  const others = mutants.filter((row) => row.rank === null);
  return (
    <div>
      {tables.advice.filter(isHere).map((row) => (
        <p class="advice">
          <span class="badge">{row.advice}</span> {row.reason}
        </p>
      ))}
      {locations.map(
        (row) =>
          row.skipped && (
            <p class="quiet">
              <code>{row.code}</code> is not instrumented: {row.skipped}.
            </p>
          ),
      )}
      {measured.length > 0 && (
        <DataTable
          rows={measured}
          columns={[
            ["Location", (row) => <code>{row.code}</code>, "prose"],
            ["Kind", (row) => row.kind],
            ["E", (row) => boundedRate(row.execution, row.execution_high), "number"],
            ["I", (row) => boundedRate(row.infection, row.infection_high), "number"],
            ["P", (row) => boundedRate(row.propagation, row.propagation_high), "number"],
            ["S", (row) => rate(row.sensitivity), "number"],
            [
              "95% interval of S",
              (row) => row.sensitivity !== null && `${rate(row.sensitivity_low)} to ${rate(row.sensitivity_high)}`,
              "number",
            ],
            ["DRDR", (row) => rate(row.drdr), "number"],
          ]}
        />
      )}
      {survivors.length > 0 && (
        <details open>
          <summary>{counted(survivors.length, "survivor")}</summary>
          <Mutants rows={survivors} />
        </details>
      )}
      {others.length > 0 && (
        <details open={survivors.length === 0}>
          <summary>{counted(others.length, survivors.length > 0 ? "other mutant" : "mutant")}</summary>
          <Mutants rows={others} />
        </details>
      )}
    </div>
  );
}
