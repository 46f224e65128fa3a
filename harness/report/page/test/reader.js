// The pages that the tests share, and what a reader does with them. Any console message or request fails a test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium, settled } from "./browser.js";
import { oddName, writeSamples } from "./samples.js";

export const folder = mkdtempSync(join(tmpdir(), "pest-page-"));
writeSamples(folder);
/** @param {string} line words between spaces */
export const pest = (line) =>
  execFileSync(process.env.PEST ?? "pest", line.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });
pest(
  `compare clamp ${oddName} --strategy random --strategy boundary --trials 6 --budget 20 --out study --html study.html`,
);
pest(`report clamp ${oddName} study --out report.html`);
pest("compare clamp log --strategy random --suite E=mine/{module}.txt --trials 6 --budget 200 --no-pie --out suites");
symlinkSync(fileURLToPath(new URL("../../../../results/study", import.meta.url)), join(folder, "first"));
pest("report log clamp suites first --no-pie --strategy random --out studies.html");

const browser = await launchChromium();
export const page = await browser.newPage();
/** @type {string[]} */
const problems = [];
page.on("console", (message) => problems.push(message.text()));
page.on("pageerror", (error) => problems.push(error.message));
page.on("dialog", (dialog) => problems.push(dialog.message()));
page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
beforeEach(() => page.setViewportSize({ width: 1300, height: 900 }));
afterEach(() => assert.deepEqual(problems.splice(0), []));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

/** @param {string} address */
export async function open(address, file = "report.html") {
  await page.goto(`${pathToFileURL(join(folder, file))}#${address}`);
  await settled(page);
}

/** @param {string | RegExp} name */
export async function follow(name) {
  await page.getByRole("link", { name, exact: true }).click();
  await settled(page);
}

/** @param {string} label @param {string} value */
export async function choose(label, value) {
  await page.getByRole("combobox", { name: label }).selectOption(value);
  await settled(page);
}

/** @param {string} name @param {"SVG" | "CSV"} form */
export async function download(name, form) {
  const button = page.getByRole("button", { name: `Download ${name} as ${form}` });
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await file.path(), "utf8");
}

/** @param {string} selector */
export const texts = (selector) => page.locator(selector).allTextContents();

export const settle = () => settled(page);
