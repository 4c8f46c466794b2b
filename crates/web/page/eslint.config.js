import js from "@eslint/js";
import vue from "eslint-plugin-vue";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["dist", "src/generated", "test-results"] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs["flat/essential"],
  {
    files: ["**/*.vue"],
    languageOptions: { parserOptions: { parser: typescript.parser } },
    // vue-tsc knows the browser's globals. Users' text must never be taken for markup.
    rules: { "no-undef": "off", "vue/no-v-html": "error" },
  },
);
