import type { TopLevelSpec } from "vega-lite";
import type { Linked } from "./figure";

export interface HeatRow extends Linked {
  note?: string; // follows the label
  chosen?: boolean;
  depth?: number;
  bold?: boolean;
}

export interface HeatCell {
  shade: number | null; // from 0 to 1
  text: string;
  colour: string;
  tip: Record<string, string>;
}

export interface HeatPanel {
  title: string;
  columns: string[];
  cell: (row: number, column: number) => HeatCell | undefined;
}

export const whiteTextFrom = 0.76;

export function opacityOf({ shade }: HeatCell): number {
  return shade === null ? 0 : 0.06 + 0.94 * shade;
}

const rowHeight = 24;
const letterWidth = 6.9;
const indent = 14;

/** Panels of numbered cells side by side, after the rows' labels, as a drawing for a paper. */
export function heatMap(heatRows: HeatRow[], panels: HeatPanel[], width: number): TopLevelSpec {
  const rows = heatRows.map((row) => ({ ...row, label: `${row.label}  ${row.note ?? ""}`.trim() }));
  const y = { field: "row", type: "ordinal", axis: null, scale: { domain: rows.map((_, row) => row) } } as const;
  const height = rows.length * rowHeight;
  const longest = Math.max(0, ...rows.map(({ label, depth = 0 }) => label.length * letterWidth + depth * indent));
  const labelWidth = Math.min(longest + 8, 440);
  const labels = {
    width: labelWidth,
    height,
    data: { values: rows.map((own, row) => ({ ...own, row, x: (own.depth ?? 0) * indent })) },
    mark: {
      type: "text",
      align: "left",
      limit: { expr: `${labelWidth} - datum.x` },
      fontWeight: { expr: "datum.bold ? 'bold' : 'normal'" },
    },
    encoding: {
      y,
      x: { field: "x", type: "quantitative", scale: null },
      text: { field: "label" },
    },
  } as const;

  const grids = panels.map(({ title, columns, cell }) => {
    const values = rows.flatMap((_, row) =>
      columns.flatMap((name, column) => {
        const own = cell(row, column);
        return own ? [{ ...own, row, column: name, opacity: opacityOf(own) }] : [];
      }),
    );
    const needed = Math.max(...columns.map((name) => name.length)) * letterWidth + 8;
    const slanted = needed > 80 || needed * columns.length > 1.4 * width;
    const axis = {
      orient: "top",
      title,
      titleFontWeight: "bold",
      titleAnchor: "start",
      ticks: false,
      domain: false,
      labelPadding: 6,
      labelLimit: 180,
      labelAngle: slanted ? -40 : 0,
    } as const;
    return {
      width: columns.length * (slanted ? 54 : Math.max(48, needed)),
      height,
      data: { values },
      encoding: {
        y,
        x: { field: "column", type: "nominal", scale: { domain: columns }, axis },
      } as const,
      layer: [
        {
          mark: { type: "rect", aria: false, width: { band: 0.96 }, height: { band: 0.92 } },
          encoding: {
            fill: { field: "colour", scale: null },
            fillOpacity: { field: "opacity", type: "quantitative", scale: null },
          },
        } as const,
        {
          mark: { type: "text" },
          encoding: {
            text: { field: "text" },
            color: { condition: { test: `datum.opacity >= ${whiteTextFrom}`, value: "#ffffff" } },
          },
        } as const,
      ],
    };
  });
  return { hconcat: [labels, ...grids], spacing: 14 };
}
