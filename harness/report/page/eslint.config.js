import js from "@eslint/js";
import typescript from "typescript-eslint";

// tsc checks the JavaScript files too, and knows their globals.
export default [
  js.configs.recommended,
  ...typescript.configs.strict,
  { rules: { "no-undef": "off", eqeqeq: "error" } },
];
