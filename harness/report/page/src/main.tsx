import { render } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Browse } from "./browse/browse";
import { Comparisons } from "./comparisons/comparisons";
import { KillsView } from "./kills/kills";
import { loadTables } from "./load";
import { link, useRoute } from "./route";
import type { Report } from "./tables";
import { Testability } from "./testability/testability";

function viewsOf(report: Report) {
  return [
    { name: "browse", title: "Browse", View: Browse, rows: report.modules },
    { name: "kills", title: "Kills", View: KillsView, rows: report.kills },
    { name: "testability", title: "Testability", View: Testability, rows: report.sources },
    { name: "comparisons", title: "Comparisons", View: Comparisons, rows: report.studies },
  ].filter(({ rows }) => rows.length > 0);
}

function ThemeButton() {
  const [dark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  useLayoutEffect(() => void document.documentElement.classList.toggle("dark", dark), [dark]);
  return <button onClick={() => setDark(!dark)}>{dark ? "Light" : "Dark"}</button>;
}

function Page({ report }: { report: Report }) {
  const { view, settings } = useRoute();
  const views = viewsOf(report);
  const shown = views.find(({ name }) => name === view) ?? views[0];
  const { module, variant } = settings;
  useEffect(() => {
    document.title = [variant, module, shown?.title, "PEST"].filter(Boolean).join(" · ");
  }, [shown?.title, module, variant]);
  useLayoutEffect(() => scrollTo(0, 0), [shown?.name]);
  if (!shown) return <p>This report is empty.</p>;
  return (
    <>
      <header>
        <strong title={`PEST ${report.about[0]?.version}`}>PEST</strong>
        <nav aria-label="Views">
          {views.map(({ name, title }) => (
            <a key={name} href={link(name, { module })} aria-current={name === shown.name && "page"}>
              {title}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main class={shown.name}>
        <shown.View report={report} route={{ view: shown.name, settings }} />
      </main>
    </>
  );
}

void loadTables<Report>("").then((report) => {
  render(<Page report={report} />, document.getElementById("page") ?? document.body);
});
