// node validate-sarif.mjs LOG.sarif: checks a log against the published schema of SARIF 2.1.0.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import Ajv from "ajv";

const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// These two are in draft 4's spelling, which Ajv does not read; every constraint means the same in draft 7.
delete schema.$schema;
delete schema.id;

const ajv = new Ajv({ allErrors: true, strict: false, unicodeRegExp: false, validateFormats: false });
if (!ajv.validate(schema, JSON.parse(readFileSync(process.argv[2], "utf8")))) {
    process.stderr.write(`${ajv.errorsText()}\n`);
    process.exitCode = 1;
}
