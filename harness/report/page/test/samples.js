// Small modules, suites and sources. One module has markup wherever a user can write, and bytes that are not UTF-8.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const markup = "<img src=x onerror=alert(1)></script><!--";
export const oddName = "=a&b#<i>";

const clamp = `/* Keeps a number
   within 0..7 */
int oracle(int a) {
    int half = a / 2;
    if (a > 7)
        return 7;
    if (a > 100)
        return half;
    return a < 0 ? 0 : a;
}
`;
const odd = `// ${markup} caf\xe9\r\nint oracle(int a) {\r\n    return a + 1;\r\n}\r\n`;

const log = `#include <stdio.h>
void oracle(int a) {
    for (int line = 1; line <= 900; ++line)
        printf("line %d\\n", line + a);
}
`;

/** @param {string} source @param {string} before @param {string} after */
const variant = (source, before, after) => source.replace("oracle", "bug").replace(before, after);

const files = {
  "clamp/oracle.c": clamp,
  "clamp/spec.md": "# Clamp\n\n| a | result |\n|---|---|\n| 9 | 7 |\n",
  "clamp/module.toml": 'title = "Clamps"\n[domain]\na = "-20..20"\n',
  "clamp/variants/243_v1.c": variant(clamp, "a > 7", "a > 8"),
  "clamp/variants/231_v1.c": variant(clamp, "a < 0 ? 0 : a", "a"),
  "clamp/variants/232_v1.c": variant(clamp, "if (a > 7)", "if (a == 999) return 0;\n    if (a > 7)"),
  "clamp/variants.toml":
    '[243_v1]\ndescription = "Lets eight through"\nwitness = "8"\nodc = "checking/incorrect"\n' +
    '[231_v1]\ndescription = "Forgets negative numbers"\nwitness = "-1"\nodc = "checking/missing"\n',
  [`${oddName}/oracle.c`]: odd,
  [`${oddName}/spec.md`]: `${markup} caf\xe9\n\n[click](javascript:alert(1)) ![picture](https://example.org/a.png)\n`,
  [`${oddName}/module.toml`]: `title = "${markup}"\n[domain]\na = "0..9"\n`,
  [`${oddName}/variants/<b>.c`]: variant(odd, "a + 1;", `a + 2; // ${markup}`),
  [`${oddName}/variants.toml`]: `["<b>"]\ndescription = "${markup}"\nwitness = "1"\n`,
  "log/oracle.c": log,
  "log/module.toml": '[domain]\na = "0..9"\n',
  "log/variants/32221_v1.c": variant(log, '"line %d\\n"', 'line == 800 ? "line %d \\n" : "line %d\\n"'),
  "log/variants/221_v1.c": variant(log, "900", "899"),
  "log/variants.toml": '[32221_v1]\nwitness = "0"\n[221_v1]\nwitness = "0"\n',
  "mine/clamp.txt": "8\n999\nx\n1\n",
  "src/sign.c":
    "int twice(int a);\nint sign(int a) {\n    if (a < 0)\n        return twice(a) - 1;\n    return a > 3;\n}\n",
  "src/twice.c": "int twice(int a) {\n    return a * 2;\n}\n",
  "notes.html": "<p>Mine</p>",
};

/** @param {string} folder */
export function writeSamples(folder) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, "latin1");
  }
}
