// node bundle.js FILE: writes the report page with its script, styles and licence notices, and with no tables yet.
// The page of pest lab serve goes beside it.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The licence text of each package that is in the bundle. @param {string[]} inputs */
function notices(inputs) {
  /** @type {Map<string, string[]>} */
  const packagesByText = new Map();
  for (const folder of new Set(inputs.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []))) {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    if (files.length === 0) throw new Error(`${folder} has no licence file`);
    const text = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim()).join("\n\n");
    packagesByText.set(text, [...(packagesByText.get(text) ?? []), `${name} ${version}`]);
  }
  const all = [...packagesByText].map(([text, names]) => `${names.join(", ")}\n\n${text}`);
  return all
    .join(`\n\n${"-".repeat(72)}\n\n`)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;");
}

/** @param {string} template @param {string[]} entryPoints a script and a style sheet */
async function filled(template, entryPoints) {
  const { outputFiles, metafile } = await build({
    entryPoints,
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2022",
    logLevel: "warning",
  });
  /** @param {string} ending */
  const output = (ending) => outputFiles.find((file) => file.path.endsWith(ending))?.text ?? "";
  // In a script element, "<!--" changes how the browser looks for the end tag.
  const script = output(".js").replaceAll("<!--", "\\x3C!--");

  /** @type {Record<string, string>} */
  const parts = {
    hash: createHash("sha256").update(script).digest("base64"),
    style: `<style>${output(".css")}</style>`,
    notices: notices(Object.keys(metafile.inputs)),
    script: `<script>${script}</script>`,
  };
  return readFileSync(template, "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name] ?? "");
}

const page = process.argv[2] ?? "page.html";
writeFileSync(
  join(dirname(page), "lab.html"),
  await filled("src/lab/lab.html", ["src/lab/main.tsx", "src/lab/lab.css"]),
);
writeFileSync(page, await filled("src/page.html", ["src/main.tsx", "src/styles/page.css"]));
