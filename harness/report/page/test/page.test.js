// Makes pages with the program named by PEST, and uses them in Chromium as a reader would.
import { csvParse } from "d3-dsv";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import "./class-page.js";
import { disagreements } from "./declarations.js";
import "./questions.js";
import { choose, download, folder, follow, open, page, pest, settle, texts } from "./reader.js";
import { markup, oddName } from "./samples.js";

test("the tables that pest writes are those that src/tables.ts declares", () => {
  const html = readFileSync(join(folder, "report.html"), "utf8");
  assert.deepEqual(disagreements(html, folder), []);
  assert.match(disagreements(html.replace("table/oracles", "table/other"), folder).join(), /'oracles' is missing/);
});

test("the tree leads to a variant, its changed token and both answers, and Back returns", async () => {
  await open("");
  await page.getByText("243 Boundary closures").click();
  await follow(/243_v1/);
  assert.deepEqual([await texts(".diff del"), await texts(".diff ins")], [["7"], ["8"]]);
  assert.deepEqual(await texts(".witness pre"), ["8", "7", "8"]);
  await follow("Whole file");
  assert.match(await page.innerText(".diff"), /return a < 0/);
  await follow("clamp");
  assert.deepEqual(await texts(".specification td"), ["9", "7"]);
  await page.goBack();
  await settle();
  assert.deepEqual(await texts("h1"), ["clamp / 243_v1"]);
});

test("the tree can be searched, switched and walked with the keyboard", async () => {
  await open("browse");
  await choose("By", "odc");
  assert.deepEqual(await texts(".branches > details > summary"), ["Checking2", "unclassified2"]);
  await page.getByRole("searchbox").pressSequentially("clamp NEGATIVE");
  await page.reload();
  await settle();
  assert.deepEqual(await texts("[role=status]"), ["1 of 4 variants"]);
  await page.getByRole("searchbox").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await settle();
  assert.deepEqual(await texts("h1"), ["clamp / 231_v1"]);
});

test("the heat map opens to variants, with the figures of pest run", async () => {
  await open("kills?module=clamp");
  await follow(/243 Boundary closures/);
  const shown = csvParse(await download("kills-clamp", "CSV"));
  const run = csvParse(pest("run clamp --strategy random --sets 10 --size 100 --format csv"));
  const [ours, theirs] = [shown, run].map((rows) =>
    rows.find((row) => row.variant === "243_v1" && row.strategy === "random"),
  );
  for (const name of ["sets_killed", "tests_failed", "failure_rate", "sensitivity", "predicted", "tests_infected"]) {
    assert.ok(Number(ours?.[name]) > 0, name);
    assert.equal(ours?.[name], theirs?.[name], name);
  }
  assert.equal(
    Number(shown[0]?.sets_killed),
    run.reduce((sum, row) => sum + Number(row.sets_killed), 0),
  );
  await page.getByRole("link", { name: /243 Boundary/ }).focus();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await settle();
  assert.deepEqual(await texts("h1"), ["clamp / 243_v1"]);
});

test("a survivor is counted under the cause of its miss, and its page names that", async () => {
  await open("kills?module=clamp");
  const shown = csvParse(await download("misses-clamp", "CSV")).filter((row) => row.strategy === "random");
  assert.deepEqual(
    shown.filter((row) => row.class === "232" || row.row === "All").map((row) => [row.uninfected, row.unreached]),
    [
      ["1", "0"],
      ["1", "0"],
    ],
  );
  await open("browse?module=clamp&variant=232_v1");
  assert.ok((await texts("td")).includes("Never infected"));
});

test("a shaded line opens to its survivors and advice", async () => {
  await open("testability?module=clamp");
  await follow("Execution");
  /** @param {number} line */
  const shade = async (line) =>
    Number((await page.getAttribute(`.source tbody tr:nth-child(${line})`, "style"))?.match(/[\d.]+/)?.[0]);
  assert.ok((await shade(8)) > (await shade(6)) && (await shade(6)) > (await shade(4)));
  assert.deepEqual(await texts(".source tbody tr:nth-child(2) .hljs-comment"), ["   within 0..7 */"]);
  await page.getByText("int half").click();
  await settle();
  assert.match(await page.innerText(".details"), /\d+ survivors[^]*survived/);
  assert.match(await download("clamp-execution", "SVG"), /return\u00a0half/);
  await follow("Advice");
  await follow("oracle.c:8");
  assert.deepEqual(await texts(".details .advice .badge"), ["test"]);
  await follow("Correlations");
  assert.deepEqual(await texts("figure h2"), ["Infection against DRDR", "Predicted against measured"]);
});

test("a comparison's figures are those of its folder, and download black on white", async () => {
  await open("comparisons");
  await page.getByRole("button", { name: "Dark" }).click();
  await page.reload();
  await settle();
  assert.equal(await page.getAttribute("html", "class"), "dark");
  assert.deepEqual(await texts("figure h2"), ["Kill curves", "Effect sizes", "Predicted against measured"]);
  const svg = await download("study-kill-curves", "SVG");
  assert.match(svg, /^<svg[^]*>boundary<\/text>/);
  assert.doesNotMatch(svg, /currentColor|NaN/);
  await choose("Module", "clamp");
  const pair = csvParse(readFileSync(join(folder, "study/pairs.csv"), "utf8")).find((row) => row.module === "clamp");
  const [forth, back] = csvParse(await download("study-clamp-a12", "CSV"));
  assert.deepEqual([forth?.a, forth?.a12, forth?.p_holm, back?.b], [pair?.a, pair?.a12, pair?.p_holm, pair?.a]);
  await follow("By fault");
  await follow(/^232_v1/);
  assert.match(await page.innerText("main"), /Survival of 232_v1[^]*No trial killed it/);
});

const views = [
  "browse?part=specification",
  "browse?part=oracle",
  "browse?variant=<b>",
  "kills?level=variants",
  "testability?line=3",
  "testability?part=correlations",
  "testability?part=survivors",
  "comparisons?part=summary",
  "comparisons?part=differences",
  "comparisons?part=classes",
  "comparisons?part=faults",
].map((view) => `${view}&module=${encodeURIComponent(oddName)}`);

test("what a user wrote stays text in every view, and every view fits a phone", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const [index, view] of views.entries()) {
    await open(view);
    assert.equal(await page.locator("main :is(img, script, i, [href^=javascript])").count(), 0, view);
    if (index < 5)
      assert.ok((await page.textContent("main"))?.replaceAll("\u00a0", " ").includes(markup.slice(0, 8)), view);
    if (index < 3) assert.match(await page.innerText("article"), /caf\\xe9/, view);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, view);
  }
  assert.equal(csvParse(await download(`study-${oddName}-faults`, "CSV"))[0]?.module, `'${oddName}`);
});

test("--html gives each command the views of its own results", async () => {
  pest("run clamp --no-pie --html run.html");
  pest("pie clamp/oracle.c --function oracle --domain a=0..9 --html pie.html");
  pest("mutate clamp --html mutate.html");
  const expected = { run: ["Browse", "Kills"], pie: ["Testability"], mutate: ["Testability"], study: ["Comparisons"] };
  for (const [name, titles] of Object.entries(expected)) {
    await open(`${titles.at(-1)?.toLowerCase()}?line=5`, `${name}.html`);
    assert.deepEqual(await texts("header nav a"), titles);
    assert.equal(await page.locator(".details, figure table").first().isVisible(), true, name);
  }
  assert.match((await page.textContent("footer")) ?? "", /highlight\.js[^]*Redistribution and use/);
});

test("only an earlier report is replaced", () => {
  assert.throws(() => pest("report study --out notes.html"), { status: 2, stderr: /not a PEST report/ });
  assert.throws(() => pest("run clamp --html clamp/oracle.c"), { status: 2, stdout: "" });
  assert.equal(readFileSync(join(folder, "notes.html"), "utf8"), "<p>Mine</p>");
  pest("report study --out study.html");
});
