// The faults on which one strategy and its rivals differ.
import { classLabel } from "../class-tree";
import { Select } from "../components/controls";
import { type Column, DataTable } from "../components/table";
import { Downloads } from "../figures/download";
import { chosen, link, linkWith } from "../route";
import type { Fault, Survival } from "../tables";
import { counted, groupBy, pValue } from "../text";
import { fileName, type Scope, scoresOf } from "./scope";

const keyOf = ({ module, variant }: Fault) => `${module}/${variant}`;
const chance = (row: Survival) => row.trials_killed / row.trials;

/** The largest loss first. With no rival named, each fault is set against whichever strategy kills it most often. */
function differencesOf({ tables, module }: Scope, strategy: string, rival: string) {
  const results = groupBy(tables.survival, keyOf);
  const tests = groupBy(tables.significant, keyOf);
  const rows = tables.faults.flatMap((fault) => {
    const all = module === "" || fault.module === module ? (results.get(keyOf(fault)) ?? []) : [];
    const own = all.find((row) => row.strategy === strategy);
    const [other] = all
      .filter((row) => row !== own && (rival === "" || row.strategy === rival))
      .sort((a, b) => chance(b) - chance(a) || b.trials - a.trials);
    if (!own || !other || chance(own) === chance(other)) return [];
    const pair = [strategy, other.strategy];
    return {
      ...fault,
      strategy,
      trials: own.trials,
      trials_killed: own.trials_killed,
      rival: other.strategy,
      rival_trials: other.trials,
      rival_trials_killed: other.trials_killed,
      lead: chance(own) - chance(other),
      significant_p_holm: tests.get(keyOf(fault))?.find(({ a, b }) => pair.includes(a) && pair.includes(b))?.p_holm,
    };
  });
  return rows.sort((a, b) => a.lead - b.lead);
}

export function Differences(scope: Scope) {
  const { report, route, module } = scope;
  const names = module ? scoresOf(scope).map((row) => row.strategy) : scope.strategies;
  const strategy = chosen(names, route.settings.strategy);
  const rivals = names.filter((name) => name !== strategy);
  const rival = chosen(rivals.length === 1 ? rivals : ["", ...rivals], route.settings.rival);
  const rows = differencesOf(scope, strategy, rival);
  const inBrowse = new Set(report.variants.map(keyOf));
  const columns: Column<(typeof rows)[number]>[] = [
    [
      "Fault",
      (row) => (
        <a class="unbroken" href={linkWith(route, { part: "faults", module: row.module, variant: row.variant })}>
          {row.module} {row.variant}
        </a>
      ),
    ],
    [
      "What is wrong",
      (row) => (
        <>
          {row.description} <span class="quiet">{row.class && `(${classLabel(row.class, row.class_title)})`}</span>{" "}
          {inBrowse.has(keyOf(row)) && <a href={link("browse", { module: row.module, variant: row.variant })}>Code</a>}
        </>
      ),
      "prose",
    ],
    [strategy, (row) => `${row.trials_killed} of ${row.trials}`, "number"],
    [
      rival || "Best rival",
      (row) => `${rival ? "" : `${row.rival}: `}${row.rival_trials_killed} of ${row.rival_trials}`,
      "number",
    ],
    ["Significant", (row) => (row.significant_p_holm === undefined ? "–" : pValue(row.significant_p_holm)), "number"],
  ];
  const list = (part: typeof rows, words: string) => (
    <section>
      <h2>
        {strategy} kills {counted(part.length, "fault")} {words}
      </h2>
      {part.length > 0 && <DataTable rows={part} columns={columns} />}
    </section>
  );
  if (rivals.length === 0) return <p>Only {strategy} ran here, so there is nothing to set it against.</p>;
  return (
    <>
      <div class="controls">
        <Select route={route} label="Strategy" setting="strategy" value={strategy} choices={names} />
        <Select
          route={route}
          label="Against"
          setting="rival"
          value={rival}
          choices={rivals.length === 1 ? [] : [["", "The best rival on each fault"], ...rivals]}
        />
        <Downloads name={fileName(scope, "differences")} rows={rows} />
      </div>
      <p class="quiet">
        The counts are trials that kill the fault. A p-value marks a difference that is significant by Fisher's test
        with Holm's correction; any other could be chance.
      </p>
      {list(
        rows.filter((row) => row.lead < 0),
        `less often than ${rival || "some rival"}`,
      )}
      {list(rows.filter((row) => row.lead > 0).reverse(), `more often than ${rival || "every rival"}`)}
    </>
  );
}
