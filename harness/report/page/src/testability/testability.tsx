import { Select, Switch, type ViewProps, Waiting } from "../components/controls";
import { useTables } from "../load";
import { chosen } from "../route";
import { useTopOf } from "../scroll";
import type { SourceTables } from "../tables";
import { amount, counted, finePercent } from "../text";
import { RankedAdvice } from "./advice";
import { Correlations } from "./correlations";
import { ShadedSource } from "./source";
import { Survivors } from "./survivors";

export function Testability(props: ViewProps) {
  const { report, route } = props;
  const names = report.sources.map(({ source }) => source);
  const index = names.indexOf(chosen(names, route.settings.module));
  const source = report.sources[index];
  const tables = useTables<SourceTables>(`source/${index}/`);
  useTopOf(route.settings.part === "source" ? undefined : route.settings.part);
  if (!source) return null;
  const parts: [string, string][] = [["source", "Source"]];
  if (source.score !== null) parts.splice(source.has_pie ? 1 : 0, 0, ["survivors", "Survivors"]);
  if (tables?.advice.length) parts.push(["advice", "Advice"]);
  if (source.drdr_locations > 0 || report.strategies.some((row) => row.module === source.source && row.variants > 0))
    parts.push(["correlations", "Correlations"]);
  const { line, file, shade } = route.settings;
  const part = chosen(
    parts.map(([name]) => name),
    route.settings.part ?? ((line ?? file ?? shade) && "source"),
  );
  // With the part in every link, closing a line does not leave the source.
  const own = { ...route, settings: { ...route.settings, part } };
  return (
    <>
      <h1>
        {part === "survivors" ? "Which mutants need a test" : "Where faults can hide"} in {source.source}
      </h1>
      <p class="lead">
        Measured on {counted(source.tests, "valid test")} from {source.strategies}.
        {source.score !== null &&
          ` They kill ${amount(source.killed)} of the ${counted(source.mutants, "mutant")} not proved equivalent (${finePercent(source.score)}%).`}
        {source.left_out > 0 && ` Left out: ${counted(source.left_out, "mutant")} in code that is not instrumented.`}
      </p>
      <div class="controls">
        <Select
          route={route}
          label="Module"
          setting="module"
          value={source.source}
          choices={names}
          resets={{ file: undefined, line: undefined, page: undefined }}
        />
        <Switch route={route} label="Part" setting="part" value={part} choices={parts} resets={{ page: undefined }} />
      </div>
      {!tables ? (
        <Waiting />
      ) : part === "source" ? (
        <ShadedSource key={index} route={own} name={source.source} tables={tables} />
      ) : part === "survivors" ? (
        <Survivors route={own} name={source.source} mutants={tables.mutants} />
      ) : part === "advice" ? (
        <RankedAdvice route={route} tables={tables} />
      ) : (
        <Correlations {...props} source={source} tables={tables} />
      )}
    </>
  );
}
