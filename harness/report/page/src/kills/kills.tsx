import { Select, Switch, type ViewProps } from "../components/controls";
import { DataTable } from "../components/table";
import { blue, green } from "../figures/colours";
import type { HeatPanel } from "../figures/heat-map";
import { HeatFigure } from "../figures/heat-table";
import { chosen } from "../route";
import type { Kills } from "../tables";
import { amount, budgetText, finePercent, percent, rate, shortRate, unique } from "../text";
import { MissesFigure } from "./misses";
import { type KillRow, killRows } from "./rows";

// In full words, since a strategy may well be called E.
const estimates = [
  ["Execution", "execution"],
  ["Infection", "infection"],
  ["Propagation", "propagation"],
  ["Predicted", "predicted"],
  ["Failure rate", "failure_rate"],
] as const;

function killTip(row: KillRow, kills: Kills) {
  return {
    title: row.name,
    strategy: kills.strategy,
    "sets that kill": `${amount(kills.sets_killed)} of ${amount(kills.sets)}`,
    "variants killed": `${kills.variants_killed} of ${kills.variants}`,
    "median first kill": amount(kills.first_kill),
    "invalid tests": amount(kills.invalid),
    ...Object.fromEntries(estimates.map(([, figure]) => [figure.replace("_", " "), rate(kills[figure])])),
  };
}

function panelsOf(rows: KillRow[], strategies: string[], beside: string): HeatPanel[] {
  const cell = (index: number, strategy: string | undefined, figure: "kill_share" | (typeof estimates)[number][1]) => {
    const row = rows[index];
    const kills = row?.kills.find((own) => own.strategy === strategy);
    const [colour, text] = figure === "kill_share" ? [blue, percent] : [green, shortRate];
    return row && kills && { shade: kills[figure], text: text(kills[figure]), colour, tip: killTip(row, kills) };
  };
  const shown = estimates.filter(([, figure]) =>
    rows.some((row) => row.kills.some((kills) => kills.strategy === beside && kills[figure] !== null)),
  );
  const panels: HeatPanel[] = [
    {
      title: "Sets that kill, by strategy (%)",
      columns: strategies,
      cell: (row, column) => cell(row, strategies[column], "kill_share"),
    },
    {
      title: `${shown.length > 1 ? "PIE under" : "Under"} the strategy ${beside}`,
      columns: shown.map(([heading]) => heading),
      cell: (row, column) => shown[column] && cell(row, beside, shown[column][1]),
    },
  ];
  return panels.filter(({ columns }) => columns.length > 0);
}

export function KillsView({ report, route }: ViewProps) {
  const scopes = unique(report.total_kills.filter((row) => row.variants > 0).map((row) => row.module));
  const module = chosen(scopes, route.settings.module);
  const strategies = report.strategies.filter((row) => row.module === module);
  const names = strategies.map((row) => row.strategy);
  const beside = chosen(names, route.settings.strategy);
  const taxonomy = chosen(
    report.taxonomies.map((row) => row.taxonomy),
    route.settings.taxonomy,
  );
  const level = chosen(["groups", "classes", "variants"], route.settings.level ?? (module && "classes"));
  const rows = killRows(report, route, { module, taxonomy, level });
  const data = rows.flatMap(({ name, kills }) => kills.map((own) => ({ row: name, class: "", variant: "", ...own })));
  const problem = report.modules.find((row) => row.module === module)?.pie_problem;
  const invalidShare = (strategy: string) => {
    const total = report.total_kills.find((row) => row.module === module && row.strategy === strategy);
    return total?.tests ? total.invalid / total.tests : null;
  };
  const resets = { toggled: undefined };
  return (
    <>
      <h1>Which strategy finds which faults{module && ` in ${module}`}</h1>
      <div class="controls">
        <Select route={route} label="Module" setting="module" value={module} choices={scopes} resets={resets} />
        <Select
          route={route}
          label="Taxonomy"
          setting="taxonomy"
          value={taxonomy}
          resets={resets}
          choices={report.taxonomies.map((row) => [row.taxonomy, row.title || row.taxonomy])}
        />
        <Select route={route} label="PIE under" setting="strategy" value={beside} choices={names} />
        <Switch
          route={route}
          label="Rows"
          setting="level"
          value={level}
          resets={resets}
          choices={[
            ["groups", "Groups"],
            ["classes", "Classes"],
            ["variants", "Variants"],
          ]}
        />
      </div>
      <HeatFigure
        title="Kills by fault class"
        name={`kills-${module || "all"}`}
        data={data}
        rows={rows}
        panels={panelsOf(rows, names, beside)}
      >
        Choose a class to open it, or a variant to see its code. A class pools its variants, whose number is in
        brackets. Execution, infection and propagation are those of the oracle's location that a fault changes. From
        them and the fault's class PEST predicts the share of tests that fail, and the failure rate is the share that
        did. Seed {report.about[0]?.seed}.{module === "" && " Only the strategies that every module ran are shown."}
        {problem && ` There are no PIE figures: ${problem}`}
      </HeatFigure>
      <MissesFigure name={`misses-${module || "all"}`} rows={rows} strategies={names} />
      <DataTable
        rows={strategies}
        columns={[
          [
            "Strategy",
            (row) => (
              <>
                {row.strategy} <code class="quiet">{row.definition}</code>
              </>
            ),
          ],
          ["Tests", budgetText],
          ["Invalid tests (%)", (row) => finePercent(invalidShare(row.strategy)), "number"],
          ["Rank correlation of predicted and measured rate", (row) => row.spearman?.toFixed(2) ?? "–", "number"],
        ]}
      />
    </>
  );
}
