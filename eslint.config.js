import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";
import rucc from "./tools/eslint-rules.js";

export default defineConfig(
  globalIgnores(["**/dist", "api"]),
  tseslint.configs.strict,
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  {
    files: ["packages/*/src/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: {
        project: ["./tsconfig.json", "./packages/playground/tsconfig.json"],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    plugins: { rucc },
    rules: {
      "rucc/no-enum-order": "error",
      // A method names the parameters that only its overrides use.
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      // The arenas keep enums in Int32Arrays, whose elements are plain numbers.
      "@typescript-eslint/no-unsafe-enum-assignment": "off",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    // Flag enums are written as shifts.
    rules: { "@typescript-eslint/prefer-literal-enum-member": ["error", { allowBitwiseExpressions: true }] },
  },
);
