// The processes that a hook starts. While one holds the hook's stderr open, an agent may go on waiting.
import { builtin, ifPossible, nodeBinding } from "./node.js";

const LISTING_MS = 1000;
const SIGKILL = 9;

/** Listing the processes may take a blocking call of its own. */
let isEnding = false;

export function endDescendants(): void {
  isEnding = true;
  ifPossible(() => {
    const others = parents();
    const ended = [process.pid];
    for (const ancestor of ended) {
      for (const [id, parent] of others) {
        if (parent !== ancestor) continue;
        ifPossible(() => process.kill(id, SIGKILL));
        others.delete(id);
        ended.push(id);
      }
    }
  });
}

function parents(): Map<number, number> {
  const found = new Map<number, number>();
  if (process.platform === "linux") {
    const fs = builtin("node:fs");
    for (const id of fs.readdirSync("/proc").map(Number).filter(Number.isInteger)) {
      ifPossible(() => {
        const afterName = fs.readFileSync(`/proc/${id}/stat`, "latin1").split(") ").pop();
        found.set(id, Number(afterName?.split(" ")[1]));
      });
    }
    // Windows keeps a dead parent's id and gives it out again, so a listing there could name a stranger.
  } else if (process.platform !== "win32") {
    const { execFileSync } = builtin("node:child_process");
    const listing = execFileSync("/bin/ps", ["-A", "-o", "pid=", "-o", "ppid="], { timeout: LISTING_MS });
    for (const [, id, parent] of String(listing).matchAll(/(\d+) +(\d+)/g)) found.set(Number(id), Number(parent));
  }
  return found;
}

/** Nothing can interrupt `execSync` and its like. On Node they all end in one call, which takes a time limit. */
export function limitBlockingCalls(remainingMs: () => number, expire: () => never): void {
  const binding = nodeBinding("spawn_sync");
  const { spawn } = binding;
  binding.spawn = (options) => {
    const timeout = remainingMs();
    if (isEnding || (options.timeout && options.timeout < timeout)) return spawn(options);
    // Once the child is dead, only its group tells which processes were its own.
    const sharesOutput = process.platform !== "win32" && options.stdio.slice(1).some(({ fd }) => fd !== undefined);
    const result = spawn({ ...options, timeout, killSignal: SIGKILL, detached: options.detached || sharesOutput });
    if (!result.error || builtin("node:util").getSystemErrorName(result.error) !== "ETIMEDOUT") return result;
    if (sharesOutput) ifPossible(() => process.kill(-result.pid, SIGKILL));
    return expire();
  };
}
