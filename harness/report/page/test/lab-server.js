// Labs and servers for the tests of pest lab serve. Every server listens on a free loopback port.
import { csvParse } from "d3-dsv";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

const program = process.env.PEST ?? "pest";
export const folder = mkdtempSync(join(tmpdir(), "pest-serve-"));
/** @type {import("node:child_process").ChildProcess[]} */
const started = [];
after(async () => {
  await Promise.all(started.map(kill));
  rmSync(folder, { recursive: true, maxRetries: 3 });
});

/** @param {import("node:child_process").ChildProcess} child */
async function kill(child) {
  if (child.kill("SIGKILL")) await once(child, "exit");
}

/** @param {string} line words between spaces */
export const pest = (line) => execFileSync(program, line.split(" "), { cwd: folder, encoding: "utf8", stdio: "pipe" });

export const markup = `<img src=x onerror="alert(1)">`;
writeFileSync(join(folder, "roster.csv"), `name,id\nAnn,1\n"${markup.replaceAll('"', '""')}",2\n=Cy,3\nAnn,4\n`);

// The lab is worth 20 points: the adult's fare earns 5, and the senior's the other 15.
export const [header, adult, senior] = ["age,member,expected\n", "16,0,adult\n", "60,1,senior\n"];
cpSync(fileURLToPath(new URL("../../../cli/cases/lab-format-1", import.meta.url)), join(folder, "fares"), {
  recursive: true,
});
pest("lab update fares");

/** A copy of that lab, with these lines under [serve]. @param {string} name */
export function fareLab(name, settings = "") {
  cpSync(join(folder, "fares"), join(folder, name), { recursive: true });
  appendFileSync(join(folder, name, "lab.toml"), `\n[serve]\n${settings}\n`);
  return name;
}

/** @param {string} lab @param {string | RegExp} from @param {string} to */
export function editLab(lab, from, to) {
  const path = join(folder, lab, "lab.toml");
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

/** Rejects with what the server said, if it does not start. @param {string} lab @param {string[]} options */
export async function serve(lab, options = [], roster = "roster.csv") {
  const child = spawn(program, ["lab", "serve", lab, "--roster", roster, "--port", "0", ...options], { cwd: folder });
  started.push(child);
  let said = "";
  /** @type {string} */
  const instructor = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => (said += text));
    child.stdout.on("data", (text) => {
      const link = /Your own link: (\S+)\n/.exec((said += text))?.[1];
      if (link) resolve(link);
    });
    child.on("close", (status) => reject(new Error(`status ${status}: ${said}`)));
  });
  const links = csvParse(readFileSync(join(folder, lab, "served/links.csv"), "utf8")).map((row) => row.link ?? "");
  const [ann = "", bob = "", cy = "", otherAnn = ""] = links;
  return { instructor, links, ann, bob, cy, otherAnn, said: () => said, kill: () => kill(child) };
}

/** A GET, or with a body a POST. @param {string} address @param {string | Uint8Array<ArrayBuffer>} [body] */
export async function call(address, body) {
  const response = await fetch(address, body === undefined ? {} : { method: "POST", body });
  const text = await response.text();
  const isJson = response.headers.get("content-type") === "application/json";
  return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
}

/** @param {string} link @param {string} rows */
export const handIn = (link, rows) => call(`${link}hand-in/tests.csv`, header + rows);

/** Asks until grading has caught up. @param {string} address */
export async function graded(address) {
  for (;;) {
    const reply = await call(address);
    if (!/"grading":"waiting"|"waiting":true/.test(reply.text) && reply.status !== 429) return reply.json;
    await new Promise((done) => setTimeout(done, 250));
  }
}
