import { DataTable, Select, Switch, type ViewProps, Waiting } from "../controls";
import { PredictionFigure } from "../figures/prediction";
import { useTables } from "../load";
import { chosen } from "../route";
import type { Score, StudyTables } from "../tables";
import { amount, counted, finePercent, shortRate, unique } from "../text";
import { KillCurves, SurvivalCurves } from "./curves";
import { ClassMatrix, EffectMatrix, FaultMatrix } from "./matrices";
import { CriticalDifference } from "./ranks";
import { fileName, type Scope } from "./scope";

function Scores({ tables, module }: Scope) {
  const rows: Score[] = module ? tables.modules.filter((row) => row.module === module) : tables.strategies;
  return (
    <DataTable
      rows={[...rows].sort((a, b) => b.share - a.share)}
      columns={[
        ["Strategy", (row) => row.strategy],
        ["Faults killed in a trial", (row) => `${row.mean_killed.toFixed(1)} of ${row.variants}`, "number"],
        [
          "Share (%)",
          (row) => (
            <>
              {finePercent(row.share)} <progress value={row.share} aria-hidden="true" />
            </>
          ),
          "number",
        ],
        [
          "95% interval",
          (row) => (row.share_low === null ? "–" : `${finePercent(row.share_low)} to ${finePercent(row.share_high)}`),
          "number",
        ],
        ["Subsuming faults (%)", (row) => finePercent(row.subsuming_share), "number"],
        ["NAPFD", (row) => shortRate(row.napfd), "number"],
      ]}
    />
  );
}

function Summary(scope: Scope) {
  const { report, study, tables, module } = scope;
  const inScope = (row: { module: string }) => module === "" || row.module === module;
  return (
    <>
      <p class="answer">{study.answer}</p>
      <Scores {...scope} />
      {tables.skipped.filter(inScope).map((row) => (
        <p class="quiet">
          {row.strategy} skipped {row.module}: {row.reason}
        </p>
      ))}
      <div class="figures">
        <KillCurves {...scope} />
        <EffectMatrix {...scope} />
        {module === "" && <CriticalDifference {...scope} />}
        <PredictionFigure
          report={report}
          name={fileName(scope, "prediction")}
          tests="the study's sample of tests"
          rows={tables.predictions.filter(inScope)}
          fit={tables.prediction.find((row) => row.module === module)}
        />
      </div>
    </>
  );
}

export function Comparisons({ report, route }: ViewProps) {
  const names = report.studies.map((row) => row.study);
  const index = names.indexOf(chosen(names, route.settings.study));
  const study = report.studies[index];
  const tables = useTables<StudyTables>(`study/${index}/`);
  if (!study || !tables) return <Waiting />;
  const part = chosen(["summary", "classes", "faults"], route.settings.part);
  const modules = unique(tables.modules.map((row) => row.module));
  const scopes = part === "summary" && modules.length > 1 && tables.strategies.length > 0 ? ["", ...modules] : modules;
  const module = part === "classes" ? "" : chosen(scopes, route.settings.module);
  const strategies = unique([...tables.strategies, ...tables.modules].map((row) => row.strategy));
  const scope = { report, route, study, tables, module, strategies };
  const resets = { variant: undefined };
  return (
    <>
      <h1>Strategies compared in {study.study}</h1>
      <p class="lead">
        {counted(study.trials, "trial")} of {counted(strategies.length, "strategy", "strategies")} on{" "}
        {counted(modules.length, "module")}, with {amount(study.budget)} {study.unit} for each variant. Seed{" "}
        {study.seed}.
      </p>
      <div class="controls">
        <Switch
          route={route}
          label="Part"
          setting="part"
          value={part}
          choices={[
            ["summary", "Summary"],
            ["classes", "By class"],
            ["faults", "By fault"],
          ]}
        />
        <Select route={route} label="Study" setting="study" value={study.study} choices={names} resets={resets} />
        {part !== "classes" && (
          <Select route={route} label="Module" setting="module" value={module} choices={scopes} resets={resets} />
        )}
      </div>
      {part === "summary" && <Summary {...scope} />}
      {part === "classes" && <ClassMatrix {...scope} />}
      {part === "faults" && (
        <div class="figures beside">
          <SurvivalCurves {...scope} />
          <FaultMatrix {...scope} />
        </div>
      )}
    </>
  );
}
