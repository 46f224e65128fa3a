import { useEffect, useRef } from "preact/hooks";
import { Switch, Unknown, type ViewProps } from "../components/controls";
import { DataTable } from "../components/table";
import { highlightedLines } from "../highlight";
import { chosen, link, linkWith } from "../route";
import { isReturning } from "../scroll";
import type { Report } from "../tables";
import { counted, linesOf, unique } from "../text";
import { Tree } from "./tree";
import { VariantPage } from "./variant";

function Overview({ report, route }: ViewProps) {
  const own = <Row extends { module: string }>(rows: Row[], module: string) =>
    rows.filter((row) => row.module === module);
  const members = report.members.filter((row) => row.taxonomy === report.taxonomies[0]?.taxonomy && row.class);
  const classes = (rows: Report["members"]) => unique(rows.map((row) => row.class)).length;
  return (
    <>
      <h1>
        {counted(report.variants.length, "fault")} of {counted(classes(members), "class", "classes")} in{" "}
        {counted(report.modules.length, "module")}
      </h1>
      <p class="lead">
        A module has a specification and a correct implementation, its oracle. Each variant is the oracle with one
        fault. Choose a module here, or a fault in the tree.
      </p>
      <DataTable
        rows={report.modules}
        columns={[
          ["Module", ({ module }) => <a href={linkWith(route, { module })}>{module}</a>],
          ["What it does", ({ title }) => title, "prose"],
          ["Lines", ({ module }) => own(report.oracles, module).flatMap(({ text }) => linesOf(text)).length, "number"],
          ["Variants", ({ module }) => own(report.variants, module).length, "number"],
          ["Classes", ({ module }) => classes(own(members, module)), "number"],
        ]}
      />
    </>
  );
}

function ModulePage({ report, route, module }: ViewProps & { module: Report["modules"][number] }) {
  const parts: [string, string][] = [
    ["specification", "Specification"],
    ["oracle", "Oracle"],
    ["variants", "Variants"],
  ];
  const choices = parts.slice(module.specification ? 0 : 1);
  const part = chosen(
    choices.map(([name]) => name),
    route.settings.part,
  );
  const isOwn = (row: { module: string }) => row.module === module.module;
  return (
    <>
      <h1>{module.module}</h1>
      <p class="lead">{module.title}</p>
      <div class="controls">
        <Switch route={route} label="Part" setting="part" value={part} choices={choices} />
        {report.kills.some(isOwn) && <a href={link("kills", { module: module.module })}>Its kills</a>}
      </div>
      {/* markdown_html has made this HTML harmless, and highlight.js escapes the source. */}
      {part === "specification" && (
        <div class="specification" dangerouslySetInnerHTML={{ __html: module.specification }} />
      )}
      {part === "oracle" &&
        report.oracles.filter(isOwn).map(({ file, text }) => (
          <section key={file}>
            <h2>{file}</h2>
            <ol class="listing">
              {highlightedLines(text).map((__html) => (
                <li dangerouslySetInnerHTML={{ __html }} />
              ))}
            </ol>
          </section>
        ))}
      {part === "variants" && (
        <DataTable
          rows={report.variants.filter(isOwn)}
          columns={[
            ["Variant", ({ variant }) => <a href={linkWith(route, { variant })}>{variant}</a>],
            ["Fault", ({ fault }) => fault, "prose"],
          ]}
        />
      )}
    </>
  );
}

export function Browse(props: ViewProps) {
  const { report, route } = props;
  const { settings } = route;
  const module = report.modules.find((row) => row.module === settings.module || report.modules.length === 1);
  const variant = report.variants.find((row) => row.module === module?.module && row.variant === settings.variant);
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    if (settings.module !== undefined && !isReturning()) article.current?.scrollIntoView();
  }, [module, variant]);
  return (
    <>
      <button class="skip" onClick={() => article.current?.focus()}>
        Skip the tree
      </button>
      <Tree {...props} selected={variant} />
      <article ref={article} tabIndex={-1}>
        {module && report.modules.length > 1 && (
          <a class="up" href={linkWith(route, { module: undefined, variant: undefined, part: undefined })}>
            All modules
          </a>
        )}
        {variant ? (
          <VariantPage {...props} variant={variant} />
        ) : module && settings.variant ? (
          <Unknown
            route={route}
            setting="variant"
            choices={report.variants.filter((row) => row.module === module.module).map((row) => row.variant)}
          />
        ) : module ? (
          <ModulePage {...props} module={module} />
        ) : (
          <Overview {...props} />
        )}
      </article>
    </>
  );
}
