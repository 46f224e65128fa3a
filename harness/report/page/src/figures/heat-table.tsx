import type { ComponentChildren } from "preact";
import { Scroller } from "../components/table";
import { FigureFrame } from "./figure";
import { type HeatCell, heatMap, type HeatPanel, type HeatRow, opacityOf, whiteTextFrom } from "./heat-map";

function moveAmongLinks(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  if (event.altKey || (event.key !== "ArrowDown" && event.key !== "ArrowUp")) return;
  const links = [...event.currentTarget.querySelectorAll("a")];
  links[links.indexOf(event.target as HTMLAnchorElement) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  event.preventDefault();
}

function Cell({ cell, first }: { cell: HeatCell | undefined; first: boolean }) {
  const kind = first ? "first" : undefined;
  if (!cell) return <td class={kind} />;
  const opacity = opacityOf(cell);
  const background = `color-mix(in srgb, ${cell.colour} ${100 * opacity}%, transparent)`;
  const tip = Object.entries(cell.tip).map(([name, value]) => (name === "title" ? value : `${name}: ${value}`));
  return (
    <td class={kind} style={{ background, color: opacity >= whiteTextFrom ? "#fff" : "" }} title={tip.join("\n")}>
      {cell.text}
    </td>
  );
}

/** Tab stops once in it, and the arrow keys move among its rows' links. */
export function HeatTable({ rows, panels }: { rows: HeatRow[]; panels: HeatPanel[] }) {
  const crowded = panels.flatMap(({ columns }) => columns).length > 8;
  const tabStop = rows.find((row) => row.link && row.chosen) ?? rows.find((row) => row.link);
  const label = (row: HeatRow) => (
    <>
      {row.label} {row.note && <span class="note">{row.note}</span>}
    </>
  );
  return (
    <Scroller>
      <table class={crowded ? "heat crowded" : "heat"}>
        <thead>
          <tr>
            <td rowSpan={2} />
            {panels.map(({ title, columns }) => (
              <th scope="colgroup" colSpan={columns.length} class="first">
                {title}
              </th>
            ))}
          </tr>
          <tr>
            {panels.flatMap(({ columns }) =>
              columns.map((name, column) => (
                <th scope="col" class={column === 0 ? "first" : undefined}>
                  <span class={columns.some(({ length }) => length > 4) ? "long" : undefined}>{name}</span>
                </th>
              )),
            )}
          </tr>
        </thead>
        <tbody onKeyDown={moveAmongLinks}>
          {rows.map((row, index) => (
            <tr>
              <th scope="row" class={row.bold ? "bold" : undefined} style={`--depth:${row.depth ?? 0}`}>
                {row.link ? (
                  <a href={row.link} tabIndex={row === tabStop ? 0 : -1} aria-current={row.chosen}>
                    {label(row)}
                  </a>
                ) : (
                  label(row)
                )}
              </th>
              {panels.flatMap(({ columns, cell }) =>
                columns.map((_, column) => <Cell cell={cell(index, column)} first={column === 0} />),
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** A table on the page, and a drawing in its download. */
export function HeatFigure(props: {
  title: string;
  name: string;
  data: object[];
  rows: HeatRow[];
  panels: HeatPanel[];
  children: ComponentChildren;
}) {
  const { title, name, data, rows, panels, children } = props;
  return (
    <FigureFrame
      title={title}
      name={name}
      rows={data}
      spec={(width) => heatMap(rows, panels, width)}
      caption={children}
    >
      <HeatTable rows={rows} panels={panels} />
    </FigureFrame>
  );
}
