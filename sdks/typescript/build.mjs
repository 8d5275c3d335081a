// Every further file slows a hook's start, so each way to load the package gets one bundle.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const build = (options) => buildSync({ bundle: true, platform: "node", target: "node20", ...options });
/** Options for an entry that may set `module.exports` itself, which is quicker than esbuild's getters. */
const entry = (contents) => ({
  stdin: { contents, resolveDir: "." },
  logOverride: { "commonjs-variable-in-esm": "silent" },
});

// The plain modules, for bundlers, Bun, Deno and Node before 20.19.
const { metafile } = build({ entryPoints: ["src/index.ts"], format: "esm", outfile: "dist/index.mjs", metafile: true });
build({ entryPoints: ["src/index.ts"], format: "cjs", outfile: "dist/index.js" });
writeFileSync("dist/index.d.mts", 'export * from "./index.js";\n');
copyFileSync("../wasm/generated/hookonce.wasm", "dist/hookonce.wasm");

// What src/compiled.ts loads: a script, and a file for each dialect.
const names = metafile.outputs["dist/index.mjs"].exports.join();
build({
  ...entry(`import { ${names} } from "./src/index.ts"; module.exports = { ${names} };
    import { cacheAtExit } from "./src/cache.ts"; module.cacheAtExit = cacheAtExit;`),
  format: "cjs",
  outfile: "dist/script.js",
  external: ["./dialects.js"],
  banner: { js: '(function (module, require) { "use strict";' },
  footer: { js: "})" },
  minify: true,
  lineLimit: 120,
});
build({ entryPoints: ["src/generated/dialects.ts"], format: "esm", outfile: "dist/dialects.mjs" });
const { DIALECT_TEXTS } = await import("./dist/dialects.mjs");
mkdirSync("dist/dialects", { recursive: true });
for (const [id, text] of Object.entries(DIALECT_TEXTS)) writeFileSync(`dist/dialects/${id}.txt`, text());

const digest = createHash("sha256").update(readFileSync("dist/script.js")).digest("hex").slice(0, 12);
const loader = (target, folder) =>
  entry(`import { load } from "./src/compiled.ts"; ${target} = load(${folder}, "${digest}");`);
build({ ...loader(`export const { ${names} }`, "import.meta.dirname"), format: "esm", outfile: "dist/compiled.mjs" });
build({ ...loader("module.exports", "__dirname"), format: "cjs", outfile: "dist/compiled.js" });
