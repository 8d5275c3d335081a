import { createRequire } from "node:module";

export const load = createRequire(import.meta.url);
// An `import` of it would load every part of it, which takes longer than all of hookonce.
export const fs: typeof import("node:fs") = load("node:fs");
