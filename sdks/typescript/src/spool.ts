// On Windows a child's own children outlive the hook, and while one holds its stderr an agent may wait, and then let
// the call run. So children write to a file there, which the hook copies to stderr.
import { builtin, ifPossible } from "./node.js";

const STDERR = 2;
/** Copying all of a flood would delay the answer. */
const MOST_COPIED = 2 ** 20;

let spool: { writing: number; reading: number; copied: number } | undefined;

/** For a child to write to. There is none where no temporary file can be made. */
export function spoolDescriptor(): number | undefined {
  if (!spool) ifPossible(openSpool);
  return spool?.writing;
}

function openSpool(): void {
  const fs = builtin("node:fs");
  const path = `${builtin("node:os").tmpdir()}/hookonce-${process.pid}-${Math.random()}`;
  // Children share the writer's position, so reading needs a descriptor of its own.
  spool = { writing: fs.openSync(path, "wx", 0o600), reading: fs.openSync(path, "r"), copied: 0 };
  process.prependListener("exit", copySpool);
  fs.unlinkSync(path);
}

/** Passes on what is new in it. */
export function copySpool(): void {
  ifPossible(() => {
    if (!spool) return;
    const fs = builtin("node:fs");
    const { size } = fs.fstatSync(spool.reading);
    const from = Math.max(spool.copied, size - MOST_COPIED);
    spool.copied = size;
    if (from >= size) return;
    const piece = Buffer.alloc(size - from);
    fs.writeSync(STDERR, piece, 0, fs.readSync(spool.reading, piece, 0, piece.length, from));
  });
}
