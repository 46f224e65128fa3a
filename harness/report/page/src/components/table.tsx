import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { linkWith, type Route } from "../route";
import { isReturning } from "../scroll";
import { amount } from "../text";

/**
 * Keeps a table's headings in view. One that fits scrolls with the page. One that is too wide gets a box of its own,
 * since a heading can stick only to the nearest box that scrolls.
 */
export function Scroller({ children }: { children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [wide, setWide] = useState(false);
  useLayoutEffect(() => {
    const [outer, inner] = [box.current, box.current?.firstElementChild];
    if (!outer || !inner) return;
    const observer = new ResizeObserver(() => setWide(inner.clientWidth > outer.clientWidth + 1));
    observer.observe(outer);
    observer.observe(inner);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      {wide && <p class="more">Scroll sideways for more columns</p>}
      <div ref={box} class={wide ? "scroller wide" : "scroller"} tabIndex={wide ? 0 : undefined}>
        {children}
      </div>
    </>
  );
}

export type Column<Row> = [heading: string, cell: (row: Row) => ComponentChildren, kind?: "number" | "prose"];

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
}

/** On a phone, a table with a column of prose shows each row as a card. */
export function DataTable<Row>({ rows, columns }: TableProps<Row>) {
  return (
    <Scroller>
      <table class={columns.some(([, , kind]) => kind === "prose") ? "data cards" : "data"}>
        <thead>
          <tr>
            {columns.map(([heading, , kind]) => (
              <th scope="col" class={kind}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(([heading, cell, kind]) => (
                <td class={kind} data-heading={heading}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

const pageSize = 100;

/** A long table, a page at a time. The address's `page` says which. */
export function PagedTable<Row>({ route, rows, columns }: TableProps<Row> & { route: Route }) {
  const pages = Math.ceil(rows.length / pageSize);
  const page = Math.max(1, Math.min(pages, Math.floor(Number(route.settings.page)) || 1));
  const shown = rows.slice((page - 1) * pageSize, page * pageSize);
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!isReturning() && (top.current?.getBoundingClientRect().top ?? 0) < 0) top.current?.scrollIntoView();
  }, [page]);
  const step = (to: number, text: string) =>
    to >= 1 && to <= pages && <a href={linkWith(route, { page: String(to) })}>{text}</a>;
  return (
    <div ref={top}>
      <DataTable rows={shown} columns={columns} />
      {pages > 1 && (
        <nav class="controls pages" aria-label="Pages">
          <span class="quiet">
            Rows {amount((page - 1) * pageSize + 1)} to {amount((page - 1) * pageSize + shown.length)} of{" "}
            {amount(rows.length)}
          </span>
          {step(page - 1, "Previous")}
          {step(page + 1, "Next")}
        </nav>
      )}
    </div>
  );
}
