// The table that a student types. It is handed in as a file, so it is read exactly as an upload is.
import { csvParseRows } from "d3-dsv";
import type { Lab } from "./api";

export type Rows = string[][]; // the inputs, then the expected answer

/** As in a spreadsheet, the header is row 1. */
export const firstRow = 2;

export const isBlank = (row: string[]) => row.every((cell) => cell === "");
export const blankRow = (lab: Lab) => [...lab.columns, "expected"].map(() => "");

/** A whole program's standard input has no place in CSV. */
export const typedName = (lab: Lab) => (lab.wholeProgram ? "typed.jsonl" : "typed.csv");

/** A blank row stays as a blank line, so each row keeps its number. */
export function fileOf(lab: Lab, rows: Rows): File {
  const header = lab.wholeProgram ? "" : [...lab.columns, "expected"].join(",");
  const line = (row: string[]) =>
    lab.wholeProgram
      ? JSON.stringify({ args: row[0], stdin: row[1], expected: row[2] })
      : row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",");
  const lines = rows.map((row) => (isBlank(row) ? "" : line(row)));
  return new File([`${[header, ...lines].join("\n").trimEnd()}\n`], typedName(lab));
}

/** The reverse of fileOf. */
export function rowsOf(lab: Lab, text: string): Rows {
  const cellsOf = (line: string) => (line ? Object.values<string>(JSON.parse(line)) : []);
  const rows = lab.wholeProgram ? text.trimEnd().split("\n").map(cellsOf) : csvParseRows(text);
  return rows.slice(1).map((row) => blankRow(lab).map((_, column) => String(row[column] ?? "")));
}

/** There is always a blank row at the end to type in. */
export function withRoom(lab: Lab, rows: Rows): Rows {
  const last = rows.at(-1);
  return last && isBlank(last) ? rows : [...rows, blankRow(lab)];
}

/** The lines about rows, by row, and the others. */
export function sortedProblems(problems: string): { byRow: Map<number, string>; others: string[] } {
  const byRow = new Map<number, string>();
  const others = [];
  for (const line of problems.split("\n").filter(Boolean)) {
    const [, row, cause] = /^(?:row |typed\.\w+:)(\d+): (.*)/s.exec(line) ?? [];
    if (row && cause) byRow.set(Number(row), cause);
    else others.push(line);
  }
  return { byRow, others };
}
