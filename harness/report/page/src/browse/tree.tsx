import { useEffect, useMemo, useRef } from "preact/hooks";
import { type Branch, classesOf, classLabel, classTree } from "../class-tree";
import { Search, Select, type ViewProps } from "../components/controls";
import { chosen, linkWith } from "../route";
import type { Report, Variant } from "../tables";
import { counted, matcher } from "../text";

const byModule = "/module"; // no taxonomy's name has a slash

function moduleTree(report: Report, variants: Variant[]): Branch[] {
  return report.modules.flatMap(({ module }) => {
    const own = variants.filter((variant) => variant.module === module);
    return own.length > 0 ? [{ code: "", title: module, branches: [], variants: own, all: own }] : [];
  });
}

function searchText(report: Report, variant: Variant): string {
  const classes = classesOf(report, variant)
    .flat()
    .map((row) => `${row.class} ${row.title}`);
  return [variant.module, variant.variant, variant.fault, ...classes].join(" ").toLowerCase();
}

function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }) {
  const focused = event.target as HTMLElement;
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>("input, summary, a")];
  const visible = items.filter((item) => item.checkVisibility());
  const branch = focused.closest("details");
  if (focused.tagName === "SELECT") return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    visible[visible.indexOf(focused) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (branch && (event.key === "ArrowRight" || event.key === "ArrowLeft") && !event.altKey) {
    branch.open = event.key === "ArrowRight";
    if (!branch.open) branch.querySelector("summary")?.focus();
  } else {
    return;
  }
  event.preventDefault();
}

export function Tree({ report, route, selected }: ViewProps & { selected?: Variant }) {
  const orders = report.taxonomies.map(({ taxonomy, title }): [string, string] => [taxonomy, title || taxonomy]);
  orders.push([byModule, "Module"]);
  const order = chosen(
    orders.map(([name]) => name),
    route.settings.tree,
  );

  const search = route.settings.search ?? "";
  const searching = search.trim() !== "";
  const matches = matcher(search);
  const texts = useMemo(() => (searching ? report.variants.map((row) => searchText(report, row)) : []), [searching]);
  const found = report.variants.filter((_, index) => matches(texts[index] ?? ""));
  const tree = order === byModule ? moduleTree(report, found) : classTree(report, order, found);

  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    const current = pane.current?.querySelector<HTMLElement>("a[aria-current=true]");
    for (let branch = current?.closest("details"); branch; branch = branch.parentElement?.closest("details"))
      branch.open = true;
    const list = current?.closest(".branches");
    if (
      current &&
      list &&
      Math.abs(current.offsetTop - list.scrollTop - list.clientHeight / 2) > list.clientHeight / 2 - 40
    )
      list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }, [selected, order, searching]);

  const show = (branch: Branch, top: boolean) => (
    <details
      key={`${order} ${branch.code} ${branch.title} ${searching}`}
      open={searching || (top && branch.branches.length > 0)}
    >
      <summary>
        <span>{classLabel(branch.code, branch.title)}</span>
        <span class="count">{branch.all.length}</span>
      </summary>
      {branch.variants.map((row) => (
        <a
          href={linkWith(route, { module: row.module, variant: row.variant })}
          aria-current={row === selected}
          title={row.fault}
        >
          <b>
            {order !== byModule && report.modules.length > 1 && `${row.module} `}
            {row.variant}
          </b>{" "}
          {row.fault}
        </a>
      ))}
      {branch.branches.map((inner) => show(inner, false))}
    </details>
  );
  return (
    <aside ref={pane} class="tree" onKeyDown={moveFocus}>
      <Select route={route} label="By" setting="tree" value={order} choices={orders} />
      <Search route={route} label="Search the faults" />
      <p class="quiet" role="status">
        {searching && `${found.length} of `}
        {counted(report.variants.length, "variant")}
      </p>
      <nav class="branches" aria-label="Faults">
        {tree.map((branch) => show(branch, true))}
      </nav>
    </aside>
  );
}
