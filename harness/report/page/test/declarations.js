// Holds the columns that C++ writes and the types that the script declares for them together.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import ts from "typescript";

const declarations = fileURLToPath(new URL("../src/tables", import.meta.url));
const typeAt = { "": "Report", "source/0/": "SourceTables", "study/0/": "StudyTables" };

/**
 * What TypeScript finds wrong with a page's tables, taken as values of their declared types.
 * @param {string} html @param {string} scratch a folder
 */
export function disagreements(html, scratch) {
  const lines = Object.entries(typeAt).map(([prefix, type]) => {
    const tables = [...html.matchAll(new RegExp(`id="table/${prefix}(\\w+)">([^<]*)`, "g"))].map(
      ([, name, packed]) => `${name}: ${inflateSync(Buffer.from(packed ?? "", "base64"))}`,
    );
    return `const of${type} = {${tables}}; of${type} satisfies declared.${type};`;
  });
  const file = join(scratch, "tables-of-a-page.ts");
  writeFileSync(file, [`import type * as declared from ${JSON.stringify(declarations)};`, ...lines].join("\n"));
  const program = ts.createProgram([file], { strict: true, lib: ["lib.es5.d.ts"], types: [], skipLibCheck: true });
  return ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}
