// Uses the pages of pest lab serve in Chromium, as a student on a phone and as the instructor.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { launchChromium } from "./browser.js";
import { adult, call, fareLab, handIn, header, markup, senior, serve } from "./lab-server.js";

const server = await serve(fareLab("pages", "attempts = 2\nquestions = 1"));
const browser = await launchChromium();
after(() => browser.close());
const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
/** @type {string[]} */
const problems = [];
page.on("console", (message) => problems.push(message.text()));
page.on("pageerror", (error) => problems.push(error.message));
page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : problems.push(dialog.message())));
afterEach(async () => {
  assert.deepEqual(problems.splice(0), []);
  assert.equal(await page.locator("img").count(), 0);
});

/** Waits for it, on a page that fits the phone. @param {string | RegExp} text */
async function see(text) {
  await page.getByText(text).first().waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
}

/** Presses Tab until this control has the focus, and then a key. @param {string} name */
async function tabTo(name, key = "Enter") {
  const focused = () => document.activeElement?.getAttribute("aria-label") ?? document.activeElement?.textContent;
  for (let presses = 0; (await page.evaluate(focused)) !== name; ++presses) {
    assert.ok(presses < 60, `Tab never reaches ${name}`);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press(key);
}

/** @param {string} name */
const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();

test("a student types tests, mends a row and hands in, by keyboard alone", async () => {
  await page.goto(server.bob);
  await see(`For ${markup} alone`);
  await see("A test earns credit only if");
  await tabTo("Tests");
  await see("you have 1 question left");
  await tabTo("Row 2, age", "End");
  await page.keyboard.type("60");
  await tabTo("Row 2, member", "1");
  await tabTo("Ask for the answer to row 2");
  await see("you have 0 questions left");
  await tabTo("Row 3, age", "x");
  await tabTo("Row 3, member", "0");
  await tabTo("Row 3, expected", "End");
  await page.keyboard.type("adult");
  await see("2 tests of at most 4; 1 malformed");
  assert.match(await page.innerText("#problem-1"), /"x"/);

  await page.reload();
  await see("1 malformed");
  await tabTo("Row 3, age", "Backspace");
  await page.keyboard.type("3");
  await see("2 tests of at most 4, well formed");
  await tabTo("Hand in");
  await see("15 of 20 points");
  await see("row 3: its expected answer is wrong");
  await see("Look at the young.");
  await follow("Tests");
  await page.getByLabel("Remove row 2").click();
  await follow("Attempts");
  await page.getByText("Put these tests in the table").click();
  assert.equal(await page.getByLabel("Row 2, expected").inputValue(), "senior");
});

test("a student uploads a file, whose text stays text", async () => {
  await follow("Upload a file");
  const file = {
    name: `${markup}.csv`,
    mimeType: "text/csv",
    buffer: Buffer.from(`${header}${adult}1,0,<img src=x>\n`),
  };
  await page.locator("input[type=file]").setInputFiles(file);
  await see('row 3: "<img src=x>" is not a possible answer');
  await tabTo("Hand in");
  await see("5 of 20 points");
  await follow("Tests");
  await see("You have no attempts left");
});

test("the instructor sees the class and one student, revokes a link, and exports", async () => {
  await handIn(server.ann, `${adult}${senior}3,0,adult\n`);
  await page.goto(server.instructor);
  await see("2 of 4 students handed in");
  await see("lowest 5, median 12.5, mean 12.5, highest 20");
  assert.match(await page.innerText("main"), /F01[^]*1 \(50%\)[^]*<b>longer<\/b>[^]*Common wrong answers[^]*3 0/);
  await tabTo("Students");
  await see("nothing was handed in");
  await tabTo(markup);
  await see("5 of 20 points");
  await tabTo("Attempt 1");
  await see("15 of 20 points");
  await tabTo("Revoke the link and make another");
  await see("The old link no longer works");
  assert.equal((await call(server.bob)).status, 404);
  assert.equal((await call(await page.innerText("code.link"))).status, 200);
  await follow("Exports");
  const [saved] = await Promise.all([page.waitForEvent("download"), tabTo("gradebook.csv")]);
  assert.match(readFileSync(await saved.path(), "utf8"), /\nAnn,3,2,3,3,20,/);
});
