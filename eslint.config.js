import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["server/playground/**", "shaders/targets/web/**"],
    languageOptions: { globals: globals.browser },
  },
  // Tiled with Qt 5 runs no later syntax. tsc knows its globals.
  {
    files: ["editors/tiled/**", "tests/conformance/tiled/**"],
    languageOptions: { ecmaVersion: 2016 },
    rules: { "no-undef": "off" },
  },
  // Tests hold functions that run in the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
