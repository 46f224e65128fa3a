import { csvFormat } from "d3-dsv";
import type { TopLevelSpec } from "vega-lite";

function save(name: string, type: string, text: string) {
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([text], { type }));
  anchor.download = name.replace(/[^\p{L}\p{N}._-]+/gu, "-");
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** A quote goes before text that a spreadsheet would take for a formula. */
function csv(rows: object[]): string {
  const guarded = (value: unknown) => (typeof value === "string" && /^\s*[=+\-@]/.test(value) ? `'${value}` : value);
  return `${csvFormat(rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, guarded(value)]))))}\n`;
}

export interface Downloadable {
  name: string; // of the files, less their endings
  spec: (width: number) => TopLevelSpec;
  rows: object[];
}

export const paperWidth = 460;

export function Downloads({ name, spec, rows }: Downloadable) {
  const saveSvg = async () =>
    save(`${name}.svg`, "image/svg+xml", await (await import("./vega")).svgForPaper(spec(paperWidth)));
  return (
    <span class="downloads">
      <button aria-label={`Download ${name} as SVG`} onClick={saveSvg}>
        SVG
      </button>
      <button aria-label={`Download ${name} as CSV`} onClick={() => save(`${name}.csv`, "text/csv", csv(rows))}>
        CSV
      </button>
    </span>
  );
}
