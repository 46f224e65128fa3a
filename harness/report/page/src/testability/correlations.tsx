import type { TopLevelSpec } from "vega-lite";
import { Select, type ViewProps } from "../components/controls";
import { green } from "../figures/colours";
import { Figure } from "../figures/figure";
import { PredictionFigure } from "../figures/prediction";
import { chosen, link } from "../route";
import type { Location, Source, SourceTables } from "../tables";
import { counted, pValue, rate } from "../text";

function drdrSpec(module: string, rows: Location[], width: number): TopLevelSpec {
  const values = rows.map(({ file, line, code, drdr, infection }) => ({
    drdr,
    infection,
    label: `${file}:${line}`,
    link: link("testability", { module, file, line: String(line) }),
    tip: { title: `${file}:${line}`, code, DRDR: rate(drdr), infection: rate(infection) },
  }));
  const scale = { domain: { unionWith: [0, 1] }, padding: 10, nice: false };
  return {
    width: Math.min(width, 400),
    height: Math.min(width, 340),
    data: { values },
    mark: { type: "circle", color: green, size: 55, opacity: 0.65 },
    encoding: {
      x: { field: "drdr", type: "quantitative", title: "Dynamic range-to-domain ratio", scale, axis: { tickCount: 5 } },
      y: { field: "infection", type: "quantitative", title: "Infection", scale, axis: { tickCount: 5 } },
      tooltip: { field: "tip" },
    },
  };
}

export function Correlations({ report, route, source, tables }: ViewProps & { source: Source; tables: SourceTables }) {
  const module = source.source;
  const assignments = tables.locations.filter((row) => row.drdr !== null && row.infection !== null);
  const fits = report.strategies.filter((row) => row.module === module && row.variants > 0);
  const strategies = fits.map((row) => row.strategy);
  const strategy = chosen(strategies, route.settings.strategy);
  return (
    <>
      <div class="figures">
        {assignments.length > 0 && (
          <Figure
            title="Infection against DRDR"
            name={`${module}-drdr`}
            rows={assignments}
            spec={(width) => drdrSpec(module, assignments, width)}
          >
            A point for each assignment. DRDR is the number of distinct values assigned over that of distinct operands,
            here on {counted(source.tests, "test")}.{" "}
            {source.drdr_r === null
              ? "No correlation is defined."
              : `Pearson's r = ${source.drdr_r.toFixed(2)} over ${counted(source.drdr_locations, "assignment")}, ${pValue(source.drdr_p)}.`}
          </Figure>
        )}
        <PredictionFigure
          report={report}
          name={`${module}-prediction`}
          estimate="predicted"
          tests={`tests from ${strategy}`}
          rows={report.kills.filter((row) => row.module === module && row.strategy === strategy)}
          fit={fits.find((row) => row.strategy === strategy)}
        />
      </div>
      <div class="controls">
        <Select route={route} label="Predict under" setting="strategy" value={strategy} choices={strategies} />
      </div>
    </>
  );
}
