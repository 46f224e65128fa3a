import type { TopLevelSpec } from "vega-lite";
import { Select } from "../controls";
import { strategyLook } from "../figures/colours";
import { Figure } from "../figures/figure";
import { chosen, link } from "../route";
import type { Rate } from "../tables";
import { unique } from "../text";
import { fileName, type Scope } from "./scope";

interface Point {
  strategy: string;
  time: number;
  value: number;
  low: Rate;
  high: Rate;
}

function curvesSpec(scope: Scope, points: Point[], title: string, steps: boolean, width: number): TopLevelSpec {
  const { color, strokeDash } = strategyLook(scope.strategies);
  const shown = scope.strategies.filter((name) => points.some((point) => point.strategy === name));
  const legend = {
    orient: "bottom",
    columns: Math.max(1, Math.floor(width / (45 + 7 * Math.max(...shown.map((name) => name.length))))),
    values: shown,
    symbolSize: 700,
    symbolType: "stroke",
  } as const;
  const interpolate = steps ? "step-after" : "linear";
  const share = {
    type: "quantitative" as const,
    title,
    scale: { domain: [0, 1] },
    axis: { format: "%", tickCount: 5 },
  };
  const { unit, budget } = scope.study;
  const powers = Array.from({ length: 20 }, (_, power) => Number(`1e${power - 7}`));
  return {
    width,
    height: Math.min(width, 290),
    // Under a name of its own, the bands' colour stays out of the lines' legend.
    data: { values: points.map((point) => ({ ...point, band: point.strategy })) },
    encoding: {
      x: {
        field: "time",
        type: "quantitative",
        title: unit === "tests" ? "Tests" : unit,
        scale: { type: "log", nice: false, domainMax: budget },
        axis: { values: [...powers.filter((power) => power < budget / 1.9), budget], format: ",~g" },
      },
    },
    layer: [
      {
        mark: { type: "area", invalid: "filter", interpolate, fillOpacity: 0.16, aria: false },
        encoding: {
          y: { ...share, field: "low" },
          y2: { field: "high" },
          fill: { ...color, field: "band", legend: null },
        },
      },
      {
        mark: { type: "line", interpolate, strokeWidth: 2.2 },
        encoding: {
          y: { ...share, field: "value" },
          stroke: { ...color, legend },
          strokeDash: { ...strokeDash, legend },
          tooltip: { field: "strategy" },
        },
      },
    ],
  };
}

export function KillCurves(scope: Scope) {
  const rows = scope.tables.kill_curves.filter((row) => row.module === scope.module);
  const points = rows.map((row) => ({ ...row, value: row.share }));
  return (
    <Figure
      title="Kill curves"
      name={fileName(scope, "kill-curves")}
      rows={rows}
      spec={(width) => curvesSpec(scope, points, "Faults killed", false, width)}
    >
      The mean share of faults that a trial has killed by then, with its 95% interval over trials.
    </Figure>
  );
}

export function chosenFault({ tables, module, route }: Scope): string {
  return chosen(
    unique(tables.survival.filter((row) => row.module === module).map((row) => row.variant)),
    route.settings.variant,
  );
}

export function SurvivalCurves(scope: Scope) {
  const { report, study, tables, module } = scope;
  const variant = chosenFault(scope);
  const isOwn = (row: { module: string; variant: string }) => row.variant === variant && row.module === module;
  const rows = tables.survival_curves.filter(isOwn);
  // A curve is 1 before its first step, and keeps its last height up to the budget.
  const start = Math.min(
    study.unit === "tests" ? 0.8 : study.budget / 1000,
    ...rows.map((row) => row.time * 0.8).filter(Boolean),
  );
  const points = tables.survival.filter(isOwn).flatMap(({ strategy }) => {
    const first: Point = { strategy, time: start, value: 1, low: null, high: null };
    const steps = rows
      .filter((row) => row.strategy === strategy)
      .map((row) => ({ ...row, time: row.time || start, value: row.survival }));
    return [first, ...steps, { ...(steps.at(-1) ?? first), time: study.budget }];
  });
  // These bands are wide, and several at once would hide the curves.
  const killers = scope.strategies.filter((name) => rows.some((row) => row.strategy === name));
  const banded = chosen(killers, scope.route.settings.band);
  const drawn = points.map((point) => (point.strategy === banded ? point : { ...point, low: null, high: null }));
  const described = report.variants.find(isOwn);
  return (
    <Figure
      title={`Survival of ${variant}`}
      name={fileName(scope, `${variant}-survival`)}
      rows={rows}
      spec={(width) => curvesSpec(scope, drawn, "Trials in which it is still alive", true, width)}
    >
      {described && (
        <>
          <a href={link("browse", { module, variant })}>{described.fault || variant}</a>.{" "}
        </>
      )}
      {banded ? `Kaplan-Meier curves, with the 95% band of ${banded}.` : "No trial killed it."}
      <div class="controls">
        <Select route={scope.route} label="Band of" setting="band" value={banded} choices={killers} />
      </div>
    </Figure>
  );
}
