// node validate-stryker.mjs REPORT.json: checks a mutation report against its published schema.
import { readFileSync } from "node:fs";
import process from "node:process";
import Ajv from "ajv";
import { schema } from "mutation-testing-report-schema";

const ajv = new Ajv({ allErrors: true, validateFormats: false });
if (!ajv.validate(schema, JSON.parse(readFileSync(process.argv[2], "utf8")))) {
    process.stderr.write(`${ajv.errorsText()}\n`);
    process.exitCode = 1;
}
