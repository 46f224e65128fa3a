import type { TopLevelSpec } from "vega-lite";
import { orange } from "../figures/colours";
import type { Line, Rate } from "../tables";
import { linesOf, shortRate } from "../text";

export const measures = [
  { name: "execution", short: "E", title: "Execution", meaning: "The share of tests that reach the line" },
  { name: "infection", short: "I", title: "Infection", meaning: "How often a mutant of the line changes its result" },
  { name: "propagation", short: "P", title: "Propagation", meaning: "How often a changed result shows in the answer" },
  {
    name: "sensitivity",
    short: "S",
    title: "Sensitivity",
    meaning: "E × I × P: the chance that a test reveals a fault here",
  },
  {
    name: "score",
    short: "Score",
    title: "Mutation score",
    meaning: "The share of the line's mutants that the tests kill",
  },
] as const;

export type Measure = (typeof measures)[number];

/** The lower a figure, the stronger its shade; code stays readable on the strongest. */
export function shadeOf(value: Rate): number {
  return value === null ? 0 : 0.03 + 0.42 * (1 - value) ** 3;
}

/** The shaded listing as a figure. */
export function listingSpec(source: string, lines: Map<number, Line>, measure: Measure): TopLevelSpec {
  const values = linesOf(source).map((code, index) => {
    const value = lines.get(index + 1)?.[measure.name] ?? null;
    // The line's number comes first and unpadded, since Vega trims a text.
    const margin = `${String(index + 1).padEnd(4)} ${(value === null ? "" : shortRate(value)).padStart(5)}  `;
    return {
      line: index + 1,
      shade: shadeOf(value),
      text: (margin + code).replaceAll("\t", "    ").replaceAll(" ", "\u00a0"),
    };
  });
  return {
    title: { text: `${measure.title} by line`, anchor: "start" },
    width: 6.7 * values.reduce((most, { text }) => Math.max(most, text.length), 0),
    height: { step: 14 },
    data: { values },
    encoding: { y: { field: "line", type: "ordinal", axis: null } },
    layer: [
      {
        mark: { type: "rect", fill: orange },
        encoding: { fillOpacity: { field: "shade", type: "quantitative", scale: null } },
      },
      {
        mark: { type: "text", align: "left", font: "Menlo, Consolas, monospace", fontSize: 11, x: 0 },
        encoding: { text: { field: "text" } },
      },
    ],
  };
}
