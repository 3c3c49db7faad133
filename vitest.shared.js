import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

// Sibling packages resolve to their source, so a test never runs a stale build.
export default defineConfig({
  resolve: {
    alias: [
      { find: /^rucc$/, replacement: `${packages}/bundle/src/node.ts` },
      { find: /^@rucc\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@rucc\/(\w+)\/(\w+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: { testTimeout: 300_000, hookTimeout: 300_000 },
});
