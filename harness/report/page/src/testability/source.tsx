import { Fragment } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Select, Switch, Unknown } from "../components/controls";
import { Downloads } from "../figures/download";
import { highlightedLines } from "../highlight";
import { chosen, linkWith, type Route } from "../route";
import { isReturning } from "../scroll";
import type { SourceTables } from "../tables";
import { shortRate } from "../text";
import { LineDetails } from "./line";
import { listingSpec, measures, shadeOf } from "./shading";

export function ShadedSource({ route, name, tables }: { route: Route; name: string; tables: SourceTables }) {
  const files = tables.files.map((row) => row.file);
  // A prediction names its file without the folder.
  const asked = route.settings.file;
  const found = files.find((own) => own === asked) ?? files.find((own) => own.endsWith(`/${asked}`));
  const file = chosen(files, found);
  const text = tables.files.find((row) => row.file === file)?.text ?? "";
  const html = useMemo(() => highlightedLines(text), [text]);
  const rows = tables.lines.filter((row) => row.file === file);
  const lines = new Map(rows.map((row) => [row.line, row]));
  const analysed = new Set(tables.locations.filter((row) => row.file === file).map((row) => row.line));
  const advice = new Map(
    tables.advice
      .filter((row) => row.file === file)
      .reverse()
      .map((row) => [row.line, row.advice]),
  );
  const known = measures.filter((measure) => tables.lines.some((row) => row[measure.name] !== null));
  const named = (wanted: string | undefined) => known.find((own) => own.name === wanted);
  const measure = named(route.settings.shade) ?? named("sensitivity") ?? known[0] ?? measures[0];
  const columns = known.filter((own) => own.name !== "score" || own === measure);
  const hasSurvivors = named("score") !== undefined;
  const opened = Number(route.settings.line);

  const table = useRef<HTMLTableElement>(null);
  useEffect(() => {
    const row = table.current?.querySelector("tr.opened");
    const top = row?.getBoundingClientRect().top ?? 0;
    if (!isReturning() && (top < 100 || top > innerHeight - 200)) row?.scrollIntoView();
  }, [opened, file]);

  if (asked && !found) return <Unknown route={route} setting="file" choices={files} />;

  const showLine = (__html: string, index: number) => {
    const line = index + 1;
    const figures = lines.get(line);
    const href = analysed.has(line)
      ? linkWith(route, { file, line: line === opened ? undefined : String(line) })
      : undefined;
    const shade = shadeOf(figures?.[measure.name] ?? null);
    // A drag that selects code is not a click.
    const open = (event: MouseEvent) =>
      href && !(event.target instanceof HTMLAnchorElement) && getSelection()?.isCollapsed && location.assign(href);
    return (
      <Fragment key={line}>
        <tr class={line === opened ? "opened opens" : href && "opens"} style={`--shade:${shade}`} onClick={open}>
          <th scope="row">
            {href ? (
              <a href={href} aria-label={`Line ${line}`} aria-expanded={line === opened}>
                {line}
              </a>
            ) : (
              line
            )}
          </th>
          {columns.map((own) => (
            <td class={own === measure ? "figure chosen" : "figure"}>{figures && shortRate(figures[own.name])}</td>
          ))}
          {hasSurvivors && <td class="figure">{figures?.survivors || ""}</td>}
          <td class="code">
            {advice.has(line) && <span class="badge">{advice.get(line)}</span>}
            <span dangerouslySetInnerHTML={{ __html }} />
          </td>
        </tr>
        {line === opened && href && (
          <tr>
            <td class="details" colSpan={columns.length + (hasSurvivors ? 3 : 2)}>
              <LineDetails tables={tables} file={file} line={line} />
            </td>
          </tr>
        )}
      </Fragment>
    );
  };
  return (
    <>
      <div class="controls">
        <Select route={route} label="File" setting="file" value={file} choices={files} resets={{ line: undefined }} />
        <Switch
          route={route}
          label="Shade by"
          setting="shade"
          value={measure.name}
          choices={known.map((own) => [own.name, own.title])}
        />
        <span class="key" role="img" aria-label="The lower the figure, the darker the line">
          {[0, 0.1, 0.25, 0.5, 1].map((value) => (
            <span style={`--shade:${shadeOf(value)}`}>{value}</span>
          ))}
        </span>
        <Downloads name={`${name}-${measure.name}`} rows={rows} spec={() => listingSpec(text, lines, measure)} />
      </div>
      <p class="quiet">{measure.meaning}. Choose a line to open it.</p>
      <table class="source" ref={table}>
        <thead>
          <tr>
            <th scope="col">Line</th>
            {columns.map((own) => (
              <th scope="col" class={own === measure ? "figure chosen" : "figure"} title={own.title}>
                {own.short}
              </th>
            ))}
            {hasSurvivors && (
              <th scope="col" class="figure" title="Mutants that survive or are not reached">
                Alive
              </th>
            )}
            <th scope="col" class="code">
              {file}
            </th>
          </tr>
        </thead>
        <tbody>{html.map(showLine)}</tbody>
      </table>
    </>
  );
}
