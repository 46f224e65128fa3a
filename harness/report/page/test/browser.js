import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The Chromium on the PATH, kept off the network. Its sandbox cannot start as root. */
export function launchChromium() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/** Waits until a view, and every figure in it, is drawn. @param {import("playwright-core").Page} page */
export async function settled(page) {
  await page.waitForSelector("main");
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)))),
  );
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
}
