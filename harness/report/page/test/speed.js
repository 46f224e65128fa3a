// node speed.js PAGE [VIEW]...: the page's size, and the time from opening it at each view until that is drawn, and
// then for each key of a search.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium, settled } from "./browser.js";

const file = process.argv[2] ?? "report.html";
console.log(`${(statSync(file).size / 1e6).toFixed(2)} MB`);
const browser = await launchChromium();
const views = process.argv.slice(3);
for (const view of views.length > 0 ? views : ["browse", "kills", "testability", "comparisons"]) {
  const runs = [];
  for (let run = 0; run < 3; run++) {
    const page = await browser.newPage(); // shares no cache with the others
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.goto(`${pathToFileURL(file)}#${view}`);
    await settled(page);
    const elapsed = await page.evaluate(() => performance.now() / 1000);
    const threadTime = async () =>
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN;
    const busy = await threadTime();
    const typed = (await page.getByRole("searchbox").count()) > 0 ? "return" : "";
    if (typed) await page.getByRole("searchbox").focus();
    for (const key of typed) {
      await page.keyboard.press(key);
      await settled(page);
    }
    runs.push({ elapsed, busy, key: ((await threadTime()) - busy) / typed.length });
    await page.close();
  }
  const median = runs.sort((a, b) => a.elapsed - b.elapsed)[1];
  console.log(
    `${view.padEnd(12)} ${median?.elapsed.toFixed(2)} s, of which ${median?.busy.toFixed(2)} s on the page's thread` +
      (median && isFinite(median.key) ? `; ${median.key.toFixed(3)} s for each key of a search` : ""),
  );
}
await browser.close();
