// One file for each module system, because every further file slows a hook's start.
import { copyFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const common = { entryPoints: ["src/index.ts"], bundle: true, platform: "node", target: "node20" };
buildSync({ ...common, format: "esm", outfile: "dist/index.mjs" });
buildSync({ ...common, format: "cjs", outfile: "dist/index.js", define: { "import.meta.url": "__filename" } });
writeFileSync("dist/index.d.mts", 'export * from "./index.js";\n');
copyFileSync("../wasm/generated/hookonce.wasm", "dist/hookonce.wasm");
