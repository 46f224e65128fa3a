import { orange } from "../figures/colours";
import type { HeatCell, HeatPanel } from "../figures/heat-map";
import { HeatFigure } from "../figures/heat-table";
import type { Kills } from "../tables";
import { amount } from "../text";
import type { KillRow } from "./rows";

const causes = [
  ["unreached", "Never reached"],
  ["uninfected", "Never infected"],
  ["masked", "Masked"],
  ["unclear", "Unclear"],
] as const;

/** Of one variant; undefined if it was killed or not traced. */
export function causeOfMiss(kills: Kills) {
  return causes.find(([cause]) => kills[cause])?.[1];
}

export function infectedText({ tests_infected, infection_exact }: Kills) {
  return `${infection_exact === 0 ? "at most " : ""}${amount(tests_infected)}`;
}

function missCell(row: KillRow | undefined, strategy: string | undefined, cause: (typeof causes)[number][0]) {
  const kills = row?.kills.find((own) => own.strategy === strategy);
  const missed = kills?.[cause];
  if (!row || !kills || !missed) return undefined;
  const tip = {
    title: row.name,
    strategy: kills.strategy,
    [`variants ${cause}`]: `${missed} of ${kills.variants}`,
    "tests that reach": amount(kills.tests_reached),
    "tests infected": infectedText(kills),
    "tests that fail": amount(kills.tests_failed),
  };
  return { shade: missed / kills.variants, text: String(missed), colour: orange, tip } satisfies HeatCell;
}

export function MissesFigure(props: { name: string; rows: KillRow[]; strategies: string[] }) {
  const { name, strategies } = props;
  const rows = props.rows
    .filter((row) => row.kills.some(causeOfMiss))
    .map((row) => ({ ...row, label: row.name, link: undefined }));
  if (rows.length === 0) return null;
  const panels: HeatPanel[] = causes
    .filter(([cause]) => rows.some((row) => row.kills.some((kills) => kills[cause])))
    .map(([cause, title]) => ({
      title,
      columns: strategies,
      cell: (row, column) => missCell(rows[row], strategies[column], cause),
    }));
  const data = rows.flatMap((row) => row.kills.map((own) => ({ row: row.name, class: "", variant: "", ...own })));
  return (
    <HeatFigure title="Why faults were missed" name={name} data={data} rows={rows} panels={panels}>
      The variants that no set of a strategy kills, by cause. Either no test executes the fault, or tests execute it but
      it never changes the state, or it changes the state but is masked before the answer. A miss is unclear where PEST
      cannot tell whether the state changes. Fuzzers are not traced. The rows open with those of the table above.
    </HeatFigure>
  );
}
