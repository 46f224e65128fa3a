// The page that pest grade writes for an instructor.
import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { folder, page, pest, texts } from "./reader.js";

test("the class page has a histogram and a view of each student, and fits a phone", async () => {
  // The lab is worth 20 points: the adult's fare earns 5, and the senior's the other 15.
  const [adult, senior] = ["16 0,adult\n", "60 1,senior\n"];
  const classTests = { ann: adult + senior, "<i>bob": senior, cy: senior, [`d${"e".repeat(80)}`]: "16 0,child\n" };
  mkdirSync(join(folder, "class"));
  for (const [name, tests] of Object.entries(classTests))
    writeFileSync(join(folder, "class", `${name}.csv`), `input,expected\n${tests}`);
  symlinkSync(fileURLToPath(new URL("../../../cli/cases/lab-format-1", import.meta.url)), join(folder, "lab"));
  pest("grade lab class --out grades");
  const fits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);

  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(pathToFileURL(join(folder, "grades/class.html")).href);
  await fits();
  const bars = await page.locator(".histogram li").evaluateAll((all) => all.map((bar) => bar.getAttribute("title")));
  assert.deepEqual(
    bars.filter((bar) => !bar?.startsWith("0")),
    ["2 students from 14 to below 16", "1 student from 18 to 20"],
  );
  await page.getByRole("link", { name: "<i>bob" }).click();
  await fits();
  assert.deepEqual(await texts("h1:visible"), ["<i>bob"]);
  assert.match(
    await page.innerText(":target"),
    /Score out of 20: 15[^]*those of cy[^]*Faults missed[^]*The feedback given/,
  );
  assert.equal(await page.locator(":target tbody tr").count(), 1);
  await page.getByRole("link", { name: "The whole class" }).click();
  assert.ok(await page.isVisible(".histogram"));
});
