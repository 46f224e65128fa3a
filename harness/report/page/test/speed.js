// node speed.js PAGE: the page's size, and the time from opening it at each view until that is drawn.
import { statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium, settled } from "./browser.js";

const file = process.argv[2] ?? "report.html";
console.log(`${(statSync(file).size / 1e6).toFixed(2)} MB`);
const browser = await launchChromium();
for (const view of ["browse", "kills", "testability", "comparisons"]) {
  const runs = [];
  for (let run = 0; run < 3; run++) {
    const page = await browser.newPage(); // shares no cache with the others
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.goto(`${pathToFileURL(file)}#${view}`);
    await settled(page);
    const elapsed = await page.evaluate(() => performance.now() / 1000);
    const { metrics } = await session.send("Performance.getMetrics");
    runs.push({ elapsed, busy: metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN });
    await page.close();
  }
  const median = runs.sort((a, b) => a.elapsed - b.elapsed)[1];
  console.log(
    `${view.padEnd(12)} ${median?.elapsed.toFixed(2)} s, of which ${median?.busy.toFixed(2)} s on the page's thread`,
  );
}
await browser.close();
