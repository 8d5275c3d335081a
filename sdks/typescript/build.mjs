// One file for each module system, because every further file slows a hook's start, and for each a loader of its bytecode.
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const common = { bundle: true, platform: "node", target: "node20" };
const whole = { ...common, entryPoints: ["src/index.ts"] };
const { metafile } = buildSync({ ...whole, format: "esm", outfile: "dist/index.mjs", metafile: true });
buildSync({ ...whole, format: "cjs", outfile: "dist/index.js" });

function buildLoader(outfile, format, target, folder) {
  const digest = createHash("sha256").update(readFileSync("dist/index.js")).digest("hex").slice(0, 12);
  const contents = `import { load } from "./src/compiled.ts"; ${target} = load(${folder} + "/index.js", "${digest}");`;
  buildSync({ ...common, stdin: { contents, resolveDir: "." }, format, outfile, minify: true, logLevel: "error" });
}

const names = metafile.outputs["dist/index.mjs"].exports;
buildLoader("dist/compiled.mjs", "esm", `export const { ${names} }`, "import.meta.dirname");
buildLoader("dist/compiled.js", "cjs", "module.exports", "__dirname");
writeFileSync("dist/index.d.mts", 'export * from "./index.js";\n');
copyFileSync("../wasm/generated/hookonce.wasm", "dist/hookonce.wasm");
