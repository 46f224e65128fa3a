import type { TargetedKeyboardEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Lab } from "./api";
import { firstRow, isBlank, type Rows } from "./draft";

interface GridProps {
  lab: Lab;
  rows: Rows;
  problems: Map<number, string>; // by row number
  change: (rows: Rows) => void;
  ask?: (index: number) => void;
}

// A phone must not capitalise, correct or curl the quotes of a test.
const verbatim = { autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: false } as const;
const tallestCell = 12;

/** A cell for text may have several lines. From any other, Enter goes to the next row. */
export function Grid({ lab, rows, problems, change, ask }: GridProps) {
  const body = useRef<HTMLTableSectionElement>(null);
  const headings = [...lab.columns, "expected"];
  const isAnswer = (column: number) => column === lab.columns.length;
  const isOneLine = (column: number) =>
    isAnswer(column) ? !lab.answersAreText : lab.columns.length > 1 && !lab.wholeProgram;
  const stacksOnPhone = headings.length > 4 || headings.every((_, column) => !isOneLine(column));
  const focusRow = (index: number) =>
    body.current?.querySelector<HTMLElement>(`[data-row="${index}"] :is(input, textarea)`)?.focus();

  const cell = (row: string[], index: number, column: number) => {
    const value = row[column] ?? "";
    const shared = {
      ...verbatim,
      value,
      "aria-label": `Row ${index + firstRow}, ${headings[column]}`,
      "aria-invalid": problems.has(index + firstRow),
      "aria-describedby": problems.has(index + firstRow) ? `problem-${index}` : undefined,
      onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
        change(rows.with(index, row.with(column, currentTarget.value))),
      onKeyDown: (event: TargetedKeyboardEvent<HTMLElement>) => {
        if (event.key !== "Enter" || event.isComposing || !(isOneLine(column) || event.ctrlKey || event.metaKey))
          return;
        event.preventDefault();
        focusRow(index + 1);
      },
    };
    if (isOneLine(column)) return <input {...shared} type="text" list={isAnswer(column) ? "answers" : undefined} />;
    return <textarea {...shared} rows={Math.min(value.split("\n").length, tallestCell)} />;
  };

  return (
    <>
      <datalist id="answers">
        {lab.answers.map((answer) => (
          <option value={answer} />
        ))}
      </datalist>
      <table class={stacksOnPhone ? "grid stacks" : "grid"} aria-label="Your tests">
        <thead>
          <tr>
            <td class="row">{firstRow - 1}</td>
            {headings.map((heading, column) => (
              <th scope="col" class={isAnswer(column) && lab.columns.length > 1 ? "wider" : undefined}>
                {heading}
              </th>
            ))}
            <td class={ask ? "actions two" : "actions"} />
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map((row, index) => (
            <>
              <tr data-row={index}>
                <th scope="row" class="row">
                  {index + firstRow}
                </th>
                {headings.map((heading, column) => (
                  <td data-heading={heading}>{cell(row, index, column)}</td>
                ))}
                <td class="actions">
                  {ask && !isBlank(row) && (
                    <button aria-label={`Ask for the answer to row ${index + firstRow}`} onClick={() => ask(index)}>
                      Ask
                    </button>
                  )}
                  {index < rows.length - 1 && (
                    <button
                      aria-label={`Remove row ${index + firstRow}`}
                      onClick={() => {
                        change(rows.toSpliced(index, 1));
                        focusRow(index);
                      }}
                    >
                      ×
                    </button>
                  )}
                </td>
              </tr>
              {problems.has(index + firstRow) && (
                <tr class="problem">
                  <td />
                  <td colSpan={headings.length + 1} id={`problem-${index}`}>
                    {problems.get(index + firstRow)}
                  </td>
                </tr>
              )}
            </>
          ))}
        </tbody>
      </table>
    </>
  );
}
