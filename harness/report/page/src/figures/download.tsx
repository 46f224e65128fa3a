import { csvFormat } from "d3-dsv";
import type { TopLevelSpec } from "vega-lite";
import { save } from "../save";

/** A bare operator or a signed number is no formula. */
function isFormula(text: string): boolean {
  return /^\s*[=+\-@].*[\p{L}\p{N}"]/su.test(text) && !/^[+-]\d+(\.\d+)?$/.test(text);
}

/** A quote goes before text that a spreadsheet would take for a formula. */
function csv(rows: object[]): string {
  const guarded = (value: unknown) => (typeof value === "string" && isFormula(value) ? `'${value}` : value);
  return `${csvFormat(rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, guarded(value)]))))}\n`;
}

export type Spec = (width: number, forPaper: boolean) => TopLevelSpec;

export interface Downloadable {
  name: string; // of the files, less their endings
  spec?: Spec;
  rows: object[] | (() => object[]);
}

export const paperWidth = 460;

export function Downloads({ name, spec, rows }: Downloadable) {
  const saveSvg = async (drawing: Spec) =>
    save(
      `${name}.svg`,
      new Blob([await (await import("./vega")).svgForPaper(drawing(paperWidth, true))], { type: "image/svg+xml" }),
    );
  const saveCsv = () => save(`${name}.csv`, new Blob([csv(Array.isArray(rows) ? rows : rows())], { type: "text/csv" }));
  return (
    <span class="downloads">
      {spec && (
        <button aria-label={`Download ${name} as SVG`} onClick={() => saveSvg(spec)}>
          SVG
        </button>
      )}
      <button aria-label={`Download ${name} as CSV`} onClick={saveCsv}>
        CSV
      </button>
    </span>
  );
}
