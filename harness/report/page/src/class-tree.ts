import type { Report, Variant } from "./tables";

export interface Branch {
  code: string;
  title: string;
  branches: Branch[];
  variants: Variant[]; // its own
  all: Variant[]; // with those of its branches
}

/** The classes that hold these variants. Below the top, a class with nothing but one subclass gives way to it. */
export function classTree(report: Report, taxonomy: string, variants: Variant[]): Branch[] {
  const classes = report.classes.filter((row) => row.taxonomy === taxonomy);
  const key = ({ module, variant }: { module: string; variant: string }) => `${module}/${variant}`;
  const codes = new Map(report.members.filter((row) => row.taxonomy === taxonomy).map((row) => [key(row), row.class]));
  const below = (parent: string | null): Branch[] =>
    classes
      .filter((row) => row.parent === parent)
      .flatMap(({ class: code, title }) => {
        const branches = below(code);
        const own = variants.filter((variant) => codes.get(key(variant)) === code);
        const passedOver = own.length === 0 && branches.length <= (parent === null ? 0 : 1);
        const all = [...own, ...branches.flatMap((branch) => branch.all)];
        return passedOver ? branches : [{ code, title, branches, variants: own, all }];
      });
  return below(null);
}

/** A variant's class in each taxonomy that gives it one, then the classes around that. */
export function classesOf(report: Report, { module, variant }: Variant): Report["classes"][] {
  const path = (taxonomy: string, code: string | null): Report["classes"] => {
    const found = report.classes.find((row) => row.taxonomy === taxonomy && row.class === code);
    return found ? [found, ...path(taxonomy, found.parent)] : [];
  };
  const memberships = report.members.filter((row) => row.variant === variant && row.module === module && row.class);
  return memberships.map((row) => path(row.taxonomy, row.class));
}

/** A code is left out where the title repeats it, as with checking/missing. */
export function classLabel(code: string, title: string): string {
  return title.toLowerCase().startsWith(code.split("/")[0] ?? "") ? title : `${code} ${title}`;
}
