import { classLabel } from "../class-tree";
import { blue, orange } from "../figures/colours";
import { Figure } from "../figures/figure";
import { type HeatCell, heatMap } from "../figures/heat-map";
import { linkWith } from "../route";
import { amount, percent, rate, shortRate, unique } from "../text";
import { chosenFault } from "./curves";
import { fileName, type Scope } from "./scope";

export function EffectMatrix(scope: Scope) {
  const rows = scope.tables.effects.filter((row) => row.module === scope.module);
  const names = scope.strategies.filter((name) => rows.some((row) => row.a === name));
  const cell = (row: number, column: number): HeatCell | undefined => {
    const pair = rows.find(({ a, b }) => a === names[row] && b === names[column]);
    return (
      pair && {
        shade: pair.significant ? Math.abs(2 * pair.a12 - 1) : 0,
        colour: !pair.significant ? "#888888" : pair.a12 > 0.5 ? blue : orange,
        text: shortRate(pair.a12) + (pair.significant ? "*" : ""),
        tip: {
          title: `${pair.a} over ${pair.b}`,
          A12: rate(pair.a12),
          p: rate(pair.p),
          "p after Holm": rate(pair.p_holm),
        },
      }
    );
  };
  if (rows.length === 0) return null;
  return (
    <Figure
      title="Effect sizes"
      name={fileName(scope, "a12")}
      rows={rows}
      spec={(width) =>
        heatMap(
          names.map((label) => ({ label })),
          [{ title: "A12 of row over column", columns: names, cell }],
          width,
          36,
        )
      }
    >
      The chance that a trial of the row's strategy kills more faults than one of the column's, a tie counting half. A
      star and a colour mark a difference that is significant at 5%, by the Mann-Whitney test with Holm's correction.
    </Figure>
  );
}

export function ClassMatrix(scope: Scope) {
  const {
    tables: { classes },
    strategies,
  } = scope;
  const codes = unique(classes.map((row) => row.class));
  const labels = codes.map((code) => ({
    label: classLabel(code, classes.find((row) => row.class === code)?.title || "unclassified"),
  }));
  const cell = (row: number, column: number): HeatCell | undefined => {
    const score = classes.find((own) => own.class === codes[row] && own.strategy === strategies[column]);
    return (
      score && {
        shade: score.share,
        colour: blue,
        text: percent(score.share),
        tip: { title: score.strategy, "killed in a trial": `${amount(score.mean_killed)} of ${score.variants}` },
      }
    );
  };
  return (
    <Figure
      title="Kills by fault class"
      name={fileName(scope, "classes")}
      rows={classes}
      spec={(width) => heatMap(labels, [{ title: "Faults killed in a trial (%)", columns: strategies, cell }], width)}
    >
      Each strategy's mean over trials, on the modules that it ran.
    </Figure>
  );
}

export function FaultMatrix(scope: Scope) {
  const { route, study, module } = scope;
  const rows = scope.tables.survival.filter((row) => row.module === module);
  const variants = unique(rows.map((row) => row.variant));
  const strategies = scope.strategies.filter((name) => rows.some((row) => row.strategy === name));
  const shown = chosenFault(scope);
  const labels = variants.map((variant) => ({
    label: variant,
    bold: variant === shown,
    link: linkWith(route, { module, variant }),
  }));
  const cell = (row: number, column: number): HeatCell | undefined => {
    const fault = rows.find((own) => own.variant === variants[row] && own.strategy === strategies[column]);
    return (
      fault && {
        shade: fault.trials_killed / fault.trials,
        colour: blue,
        text: String(fault.trials_killed),
        tip: {
          title: `${fault.variant}, ${fault.strategy}`,
          [`median ${study.unit} to kill`]: amount(fault.median),
          "restricted mean": amount(fault.restricted_mean),
        },
      }
    );
  };
  return (
    <Figure
      title="Every fault"
      name={fileName(scope, "faults")}
      rows={rows}
      spec={(width) =>
        heatMap(labels, [{ title: `Trials that kill it, of ${study.trials}`, columns: strategies, cell }], width)
      }
    >
      Choose a fault to see how long it survives.
    </Figure>
  );
}
