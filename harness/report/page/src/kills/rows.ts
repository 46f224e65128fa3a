import { type Branch, classLabel, classTree } from "../class-tree";
import type { HeatRow } from "../figures/heat-map";
import { link, listed, type Route, toggledIn } from "../route";
import type { Kills, Report, Variant } from "../tables";

export interface KillRow extends HeatRow {
  name: string;
  kills: Kills[]; // by strategy
}

/** The rows in view. `level` says which classes are open, but for those that the address lists as toggled. */
export function killRows(
  report: Report,
  route: Route,
  view: { module: string; taxonomy: string; level: string },
): KillRow[] {
  const { module, taxonomy, level } = view;
  const toggled = listed(route, "toggled");
  const totals = report.total_kills.filter((row) => row.module === module);
  const classKills = report.class_kills.filter((row) => row.module === module && row.taxonomy === taxonomy);
  const isShown = (row: Kills) => totals.some(({ strategy }) => strategy === row.strategy);

  const variantRow = (variant: Variant, depth: number): KillRow => {
    const name = module ? variant.variant : `${variant.module} ${variant.variant}`;
    return {
      name,
      label: name,
      note: variant.fault,
      depth,
      link: link("browse", { module: variant.module, variant: variant.variant }),
      kills: report.kills.filter(
        (row) => row.variant === variant.variant && row.module === variant.module && isShown(row),
      ),
    };
  };
  const branchRows = (branch: Branch, depth: number): KillRow[] => {
    const usuallyOpen = level === "variants" || (branch.branches.length > 0 && (level === "classes" || depth === 0));
    const open = usuallyOpen !== toggled.includes(branch.code);
    const name = classLabel(branch.code, branch.title);
    const own = {
      name,
      label: `${open ? "▾" : "▸"} ${name} (${branch.all.length})`,
      depth,
      bold: depth === 0,
      link: toggledIn(route, "toggled", branch.code),
      kills: classKills.filter((row) => row.class === branch.code),
    };
    if (!open) return [own];
    const variants = branch.variants.map((variant) => variantRow(variant, depth + 1));
    return [own, ...variants, ...branch.branches.flatMap((inner) => branchRows(inner, depth + 1))];
  };

  const variants = report.variants.filter((row) => module === "" || row.module === module);
  const all = { name: "All", label: `All faults (${variants.length})`, bold: true, kills: totals };
  return [all, ...classTree(report, taxonomy, variants).flatMap((branch) => branchRows(branch, 0))];
}
