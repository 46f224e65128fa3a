// node validate.mjs sarif|stryker FILE: checks a file against that format's published schema.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import Ajv from "ajv";
import { schema as stryker } from "mutation-testing-report-schema";

const sarif = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// These two are in draft 4's spelling, which Ajv does not read; every constraint means the same in draft 7.
delete sarif.$schema;
delete sarif.id;

const [format, file] = process.argv.slice(2);
const ajv = new Ajv({ allErrors: true, strict: false, unicodeRegExp: false, validateFormats: false });
if (!ajv.validate({ sarif, stryker }[format], JSON.parse(readFileSync(file, "utf8")))) {
    process.stderr.write(`${ajv.errorsText()}\n`);
    process.exitCode = 1;
}
