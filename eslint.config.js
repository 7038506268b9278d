import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv", "build", "dist"] },
  js.configs.recommended,
  { files: ["linviz/web/front/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["linviz/web/front/worker.js"], languageOptions: { globals: globals.worker } },
];
