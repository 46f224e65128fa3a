import { classLabel } from "../class-tree";
import { blue, grey, orange } from "../figures/colours";
import type { HeatCell, HeatPanel, HeatRow } from "../figures/heat-map";
import { HeatFigure } from "../figures/heat-table";
import { linkWith } from "../route";
import type { Rate } from "../tables";
import { amount, groupBy, percent, rate, shortRate } from "../text";
import { chosenFault } from "./curves";
import { fileName, invalidPercent, type Scope, scoresOf } from "./scope";

function invalidCell(strategy: string, share: Rate): HeatCell {
  const tip = { title: strategy, "invalid tests (%)": invalidPercent(share) };
  return { shade: share || null, colour: orange, text: share === null ? "none" : percent(share), tip };
}

/** A grid with a column for each strategy. If any has invalid tests, a first row gives their shares. */
function strategyGrid(scope: Scope, rows: HeatRow[], panel: HeatPanel) {
  const scores = scoresOf(scope);
  if (scores.every((score) => score.invalid_share === 0)) return { rows, panels: [panel] };
  const cell = (row: number, column: number) => {
    if (row > 0) return panel.cell(row - 1, column);
    const score = scores.find(({ strategy }) => strategy === panel.columns[column]);
    return score && invalidCell(score.strategy, score.invalid_share);
  };
  return { rows: [{ label: "Invalid tests (%)", bold: true }, ...rows], panels: [{ ...panel, cell }] };
}

export function EffectMatrix(scope: Scope) {
  const pairs = scope.tables.effects.filter((row) => row.module === scope.module);
  const names = scoresOf(scope).map((row) => row.strategy);
  const byRow = groupBy(pairs, ({ a }) => a);
  const cell = (row: number, column: number): HeatCell | undefined => {
    const pair = byRow.get(names[row] ?? "")?.find(({ b }) => b === names[column]);
    return (
      pair && {
        shade: pair.significant ? Math.abs(2 * pair.a12 - 1) : 0,
        colour: !pair.significant ? grey : pair.a12 > 0.5 ? blue : orange,
        text: pair.p === null ? `(${shortRate(pair.a12)})` : shortRate(pair.a12) + (pair.significant ? "*" : ""),
        tip: {
          title: `${pair.a} over ${pair.b}`,
          A12: rate(pair.a12),
          p: rate(pair.p),
          "p after Holm": rate(pair.p_holm),
        },
      }
    );
  };
  if (pairs.length === 0) return null;
  const labels = names.map((label) => ({ label }));
  return (
    <HeatFigure
      title="Effect sizes"
      name={fileName(scope, "a12")}
      data={pairs}
      {...strategyGrid(scope, labels, { title: "A12 of row over column", columns: names, cell })}
    >
      The chance that a trial of the row's strategy kills more faults than one of the column's, a tie counting half.
      {pairs.some(({ p }) => p !== null) &&
        " A star and a colour mark a difference that is significant at 5%, by the Mann-Whitney test with Holm's correction."}
      {pairs.some(({ p }) => p === null) &&
        " A pair in brackets has too few trials with valid tests for a significance test."}
    </HeatFigure>
  );
}

export function ClassMatrix(scope: Scope) {
  const { tables, strategies } = scope;
  const classes = [...groupBy(tables.classes, (row) => row.class)];
  const labels = classes.map(([code, [score]]) => ({ label: classLabel(code, score?.title || "unclassified") }));
  const cell = (row: number, column: number): HeatCell | undefined => {
    const score = classes[row]?.[1].find((own) => own.strategy === strategies[column]);
    return (
      score && {
        shade: score.share,
        colour: blue,
        text: percent(score.share),
        tip: {
          title: score.strategy,
          "killed in a trial": `${amount(score.mean_killed)} of ${score.variants}`,
          "invalid tests (%)": invalidPercent(score.invalid_share),
        },
      }
    );
  };
  return (
    <HeatFigure
      title="Kills by fault class"
      name={fileName(scope, "classes")}
      data={tables.classes}
      {...strategyGrid(scope, labels, { title: "Faults killed in a trial (%)", columns: strategies, cell })}
    >
      Each strategy's mean over trials, on the modules that it ran.
    </HeatFigure>
  );
}

export function FaultMatrix(scope: Scope) {
  const { route, study, tables, module } = scope;
  const results = tables.survival.filter((row) => row.module === module);
  const byVariant = groupBy(results, (row) => row.variant);
  const strategies = scoresOf(scope).map((row) => row.strategy);
  const shown = chosenFault(scope);
  const labels = tables.faults
    .filter((fault) => fault.module === module)
    .map(({ variant, description, class_title }) => ({
      label: variant,
      note: description || class_title,
      chosen: variant === shown,
      link: linkWith(route, { module, variant }),
    }));
  const cell = (row: number, column: number): HeatCell | undefined => {
    const fault = byVariant.get(labels[row]?.label ?? "")?.find((own) => own.strategy === strategies[column]);
    return (
      fault && {
        shade: fault.trials_killed / fault.trials,
        colour: blue,
        text: percent(fault.trials_killed / fault.trials),
        tip: {
          title: `${fault.variant}, ${fault.strategy}`,
          "trials that kill it": `${fault.trials_killed} of ${fault.trials}`,
          [`median ${study.unit} to kill`]: amount(fault.median),
          "restricted mean": amount(fault.restricted_mean),
        },
      }
    );
  };
  return (
    <HeatFigure
      title="Every fault"
      name={fileName(scope, "faults")}
      data={results}
      {...strategyGrid(scope, labels, { title: "Trials that kill it (%)", columns: strategies, cell })}
    >
      Choose a fault to see how long it survives.
    </HeatFigure>
  );
}
