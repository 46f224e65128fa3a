// Loaded only when a figure is first drawn, so that the page opens sooner.
import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type Config, type TopLevelSpec } from "vega-lite";
import { Handler } from "vega-tooltip";

function configFor(ink: string, paper: string): Config {
  const label = {
    labelColor: ink,
    labelFontSize: 13,
    titleColor: ink,
    titleFontSize: 14,
    titleFontWeight: "normal",
  } as const;
  return {
    background: paper,
    font: "Helvetica, Arial, sans-serif",
    view: { stroke: null },
    axis: { ...label, domainColor: ink, tickColor: ink, gridColor: ink, gridOpacity: 0.12, titlePadding: 8 },
    legend: { ...label, labelLimit: 260 },
    title: { color: ink, fontSize: 13 },
    text: { color: ink, fontSize: 13 },
    rule: { color: ink },
  };
}

// The interpreter evaluates Vega's expressions, since the page's policy allows no generated code.
function viewOf(spec: TopLevelSpec, config: Config): View {
  return new View(parse(compile(spec, { config }).spec, undefined, { ast: true }), {
    expr: expressionInterpreter,
    renderer: "none",
  });
}

/** In the page's own text colour, so that it follows the theme and prints. */
export function draw(spec: TopLevelSpec, target: HTMLElement): Promise<View> {
  return viewOf(spec, configFor("currentColor", "transparent"))
    .renderer("svg")
    .tooltip(new Handler().call)
    .initialize(target)
    .runAsync();
}

/** Black on white, whatever the theme. */
export function svgForPaper(spec: TopLevelSpec): Promise<string> {
  return viewOf(spec, configFor("#111111", "#ffffff")).toSVG();
}
