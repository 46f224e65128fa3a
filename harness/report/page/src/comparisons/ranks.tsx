// Demšar's critical-difference diagram.
import type { TopLevelSpec } from "vega-lite";
import { orange } from "../figures/colours";
import { Figure } from "../figures/figure";
import type { StudyTables } from "../tables";
import { counted, pValue } from "../text";
import { fileName, type Scope } from "./scope";

function diagramSpec({ ranks, rank_groups }: StudyTables, difference: number, width: number): TopLevelSpec {
  const count = ranks.length;
  const end = Math.max(count, 1 + difference);
  const half = Math.ceil(count / 2);
  const groups = rank_groups.map(({ low, high }, index) => ({ x: low, x2: high, y: 14 + 10 * index }));
  // The better half is named on the left and the rest on the right, so that no lines cross.
  const names = [...ranks]
    .sort((a, b) => a.mean_rank - b.mean_rank)
    .map(({ strategy, mean_rank }, index) => ({
      x: mean_rank,
      x2: index < half ? 1 : end,
      y: 26 + 10 * groups.length + 22 * (index < half ? index : count - 1 - index),
      left: index < half,
      text: `${strategy} (${mean_rank.toFixed(2)})`,
    }));
  const ticks = ranks.map((_, index) => index + 1);
  const x = {
    field: "x",
    type: "quantitative" as const,
    scale: { domain: [1, end], nice: false, zero: false },
    axis: { orient: "top" as const, title: null, values: ticks, format: "d", grid: false },
  };
  const y = { field: "y", type: "quantitative", scale: null } as const;
  const span = { x, y, x2: { field: "x2" } };
  const bar = { values: [{ x: 1, x2: 1 + difference, y: -34, text: `critical difference ${difference.toFixed(2)}` }] };
  return {
    width: Math.max(120, width - 150),
    height: 26 + 10 * groups.length + 22 * half,
    data: { values: names },
    layer: [
      { mark: "rule", encoding: { x, y, y2: { value: 0 } } },
      { mark: "rule", encoding: span },
      {
        mark: {
          type: "text",
          fontSize: 13,
          limit: 220,
          align: { expr: "datum.left ? 'right' : 'left'" },
          dx: { expr: "datum.left ? -6 : 6" },
        },
        encoding: { x: { ...x, field: "x2" }, y, text: { field: "text" } },
      },
      {
        data: { values: groups },
        mark: { type: "rule", color: orange, strokeWidth: 5, strokeCap: "round" },
        encoding: span,
      },
      { data: bar, mark: { type: "rule", strokeWidth: 2 }, encoding: span },
      { data: bar, mark: { type: "text", align: "left", dy: -10 }, encoding: { x, y, text: { field: "text" } } },
    ],
  };
}

export function CriticalDifference(scope: Scope) {
  const [first] = scope.tables.ranks;
  const difference = first?.critical_difference;
  if (!first || !difference) return null;
  return (
    <Figure
      title="Mean ranks"
      name={fileName(scope, "ranks")}
      rows={scope.tables.ranks}
      spec={(width) => diagramSpec(scope.tables, difference, width)}
    >
      Over {counted(first.modules, "module")}; 1 is best. A thick bar joins strategies that Nemenyi's test cannot tell
      apart at 5%. Friedman's test: {pValue(first.friedman_p)}.
    </Figure>
  );
}
