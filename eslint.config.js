import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "berth-*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  {
    files: ["web/**", "tests/web/**", "bench/web/**"],
    languageOptions: { globals: globals.browser },
  },
];
