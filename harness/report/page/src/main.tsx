import { render } from "preact";
import { useEffect } from "preact/hooks";
import { Browse } from "./browse/browse";
import { Comparisons } from "./comparisons/comparisons";
import { Unknown } from "./components/controls";
import { ThemeButton } from "./components/theme";
import { KillsView } from "./kills/kills";
import { loadTables } from "./load";
import { chosen, isUnknown, link, useRoute } from "./route";
import { keepScrollPositions, useTopOf } from "./scroll";
import type { Report } from "./tables";
import { Testability } from "./testability/testability";
import { unique } from "./text";

/** Those that have something to show, each with its modules. */
function viewsOf(report: Report, wantedStudy: string | undefined) {
  const modulesOf = (rows: { module: string }[]) => unique(rows.map((row) => row.module));
  const study = chosen(
    report.studies.map((row) => row.study),
    wantedStudy,
  );
  return [
    { name: "browse", title: "Browse", View: Browse, modules: modulesOf(report.modules) },
    { name: "kills", title: "Kills", View: KillsView, modules: modulesOf(report.kills) },
    { name: "testability", title: "Testability", View: Testability, modules: report.sources.map((row) => row.source) },
    {
      name: "comparisons",
      title: "Comparisons",
      View: Comparisons,
      modules: modulesOf(report.studied.filter((row) => row.study === study)),
    },
  ].filter(({ modules }) => modules.length > 0);
}

function Page({ report }: { report: Report }) {
  const { view, settings } = useRoute();
  const views = viewsOf(report, settings.study);
  const shown = views.find(({ name }) => name === view) ?? views[0];
  const { module, variant } = settings;
  useEffect(() => {
    document.title = [variant, module, shown?.title, "PEST"].filter(Boolean).join(" · ");
  }, [shown?.title, module, variant]);
  useTopOf(shown?.name);
  if (!shown) return <p>This report is empty.</p>;
  const route = { view: shown.name, settings };
  const studies = report.studies.map((row) => row.study);
  const unknown = [
    { setting: "study", choices: studies },
    { setting: "module", choices: shown.modules },
  ].find(({ setting, choices }) => isUnknown(choices, settings[setting]));
  return (
    <>
      <header>
        <strong title={`PEST ${report.about[0]?.version}`}>PEST</strong>
        <nav aria-label="Views">
          {views.map(({ name, title, modules }) => (
            <a
              key={name}
              href={link(name, {
                study: isUnknown(studies, settings.study) || name !== "comparisons" ? undefined : settings.study,
                module: isUnknown(modules, module) ? undefined : module,
              })}
              aria-current={name === shown.name && "page"}
            >
              {title}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main class={unknown ? undefined : shown.name}>
        {unknown ? <Unknown route={route} {...unknown} /> : <shown.View report={report} route={route} />}
      </main>
    </>
  );
}

keepScrollPositions();
void loadTables<Report>("").then((report) => {
  render(<Page report={report} />, document.getElementById("page") ?? document.body);
});
