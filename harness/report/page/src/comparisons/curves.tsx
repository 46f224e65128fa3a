import { useEffect } from "preact/hooks";
import type { TopLevelSpec } from "vega-lite";
import { strategyLook } from "../figures/colours";
import { Figure } from "../figures/figure";
import { chosen, link } from "../route";
import { isReturning } from "../scroll";
import type { Rate } from "../tables";
import { unique } from "../text";
import { Legend, pickedOf } from "./legend";
import { fileName, type Scope } from "./scope";

interface Point {
  strategy: string;
  time: number;
  value: number;
  low: Rate;
  high: Rate;
}

interface Curves {
  points: Point[];
  title: string;
  steps: boolean;
  banded: string[]; // unless the reader picks others
}

function strategiesIn(scope: Scope, rows: { strategy: string }[]): string[] {
  return scope.strategies.filter((name) => rows.some((row) => row.strategy === name));
}

/** On paper, the legend is part of the drawing, and only the strategies that are picked out appear. */
function curvesSpec(
  scope: Scope,
  { points, title, steps, banded }: Curves,
  width: number,
  forPaper: boolean,
): TopLevelSpec {
  const { color, strokeDash } = strategyLook(scope.strategies);
  const all = strategiesIn(scope, points);
  const picked = pickedOf(scope, all);
  const shown = picked.length > 0 ? picked : all;
  const values = points
    .filter((point) => !forPaper || shown.includes(point.strategy))
    .map((point) => ({
      ...point,
      band: point.strategy, // under a name of its own, the bands' colour stays out of the lines' legend
      low: (picked.length > 0 ? picked : banded).includes(point.strategy) ? point.low : null,
      strength: shown.includes(point.strategy) ? 1 : 0.12,
    }));
  const paperLegend = {
    orient: "bottom",
    columns: Math.max(1, Math.floor(width / (45 + 7 * Math.max(...shown.map((name) => name.length))))),
    values: shown,
    symbolSize: 700,
    symbolType: "stroke",
  } as const;
  const legend = forPaper ? paperLegend : null;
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
    data: { values },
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
          opacity: { field: "strength", type: "quantitative", scale: null },
          tooltip: { field: "strategy" },
        },
      },
    ],
  };
}

export function KillCurves(scope: Scope) {
  const rows = scope.tables.kill_curves.filter((row) => row.module === scope.module);
  const points = rows.map((row) => ({ ...row, value: row.share }));
  const shown = strategiesIn(scope, rows);
  const curves = { points, title: "Faults killed", steps: false, banded: shown.length <= 4 ? shown : [] };
  if (rows.length === 0) return null;
  return (
    <Figure
      title="Kill curves"
      name={fileName(scope, "kill-curves")}
      rows={rows}
      spec={(width, forPaper) => curvesSpec(scope, curves, width, forPaper)}
      legend={<Legend scope={scope} shown={shown} />}
    >
      The mean share of faults that a trial has killed by then. Choose strategies in the legend to pick out their
      curves, each with its 95% interval over trials.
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
  const curves = { points, title: "Trials in which it is still alive", steps: true, banded: [] };
  const description = tables.faults.find(isOwn)?.description;
  // On a narrow screen, this figure is above the list in which its fault is chosen.
  useEffect(() => {
    const figure = document.querySelector(".beside > figure");
    if (!isReturning() && (figure?.getBoundingClientRect().top ?? 0) < 0) figure?.scrollIntoView();
  }, [variant]);
  return (
    <Figure
      title={`Survival of ${variant}`}
      name={fileName(scope, `${variant}-survival`)}
      rows={rows}
      spec={(width, forPaper) => curvesSpec(scope, curves, width, forPaper)}
      legend={<Legend scope={scope} shown={strategiesIn(scope, points)} />}
    >
      <p>
        {report.variants.some(isOwn) ? (
          <a href={link("browse", { module, variant })}>{description || variant}</a>
        ) : (
          description
        )}
      </p>
      {rows.length > 0
        ? "Kaplan-Meier curves. Choose strategies in the legend to pick out their curves and 95% bands."
        : "No trial killed it."}
    </Figure>
  );
}
