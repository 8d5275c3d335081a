import { block, run } from "hookonce";

function judge({ programs, touched }) {
  if (!programs || !touched) return block("NOT-KNOWN");
  if (programs.some(({ name, argv }) => name === "npm" && argv.includes("publish"))) return block("NO-PUBLISHING");
  const isWritten = touched.some((file) => file.isCertain && file.access === "write" && file.path.endsWith("uv.lock"));
  return isWritten ? block("NO-WRITING") : undefined;
}

run(judge, { onError: "block" });
