// Lints all the JavaScript and TypeScript in the repository; run it from the root.
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target/", "dist/", "**/node_modules/", "e2e/test-results/"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    // Hardhat 2 runs these with mocha, as CommonJS.
    files: ["{examples,lab/tasks}/*/tests/*.js", "lab/tools/hardhat/hardhat.config.js", "shared/templates/*/*.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.mocha },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
];
