// A stand-in for Amp, which needs an account: its plugin API as documented, around one scripted turn.
// Usage: node amp_stand_in.mjs SCRIPT, where SCRIPT is JSON with `command`, and `person` ("yes" or "no") if one is there.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const MOST_CONTINUATIONS = 5;
const script = JSON.parse(process.argv[2]);
const root = process.cwd();
const thread = { id: "T-1" };
const seen = { requests: [], shown: [], asked: [] };
const conversation = [];
const plugins = [];
let isCancelled = false;

const ctx = {
  thread: {
    ...thread,
    async cancel() {
      isCancelled = true;
    },
  },
  ui: {
    async notify(message) {
      seen.shown.push(message);
    },
    async confirm(question) {
      if (!script.person) throw new Error("Plugin UI is not available");
      seen.asked.push(question);
      return script.person === "yes";
    },
  },
};

async function loadPlugins() {
  // On equal names the project's plugin wins.
  const entries = new Map();
  for (const folder of [join(homedir(), ".config/amp/plugins"), join(root, ".amp/plugins")]) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) entries.set(name, join(folder, name, "index.js"));
  }
  for (const entry of entries.values()) {
    const handlers = {};
    const on = (name, handler) => Object.assign(handlers, { [name]: handler });
    (await import(pathToFileURL(entry))).default({ on, system: { workspaceRoot: pathToFileURL(root) } });
    plugins.push(handlers);
  }
}

/** Plugins are processes of their own, so events and results travel as JSON. */
async function emit(name, fields) {
  const copy = (value) => JSON.parse(JSON.stringify(value ?? null));
  const results = await Promise.all(plugins.map((handlers) => handlers[name]?.(copy({ thread, ...fields }), ctx)));
  return results.map(copy).filter(Boolean);
}

/** Gives the tool's result, or nothing if the thread is to stop. */
async function callTool() {
  const call = { toolUseID: "toolu_1", tool: "shell_command", input: { command: script.command, workdir: root } };
  const verdict = (await emit("tool.call", call)).find(({ action }) => action !== "allow");
  if (verdict?.action === "error") return void seen.shown.push(verdict.message);
  if (verdict?.action === "reject-and-continue") return verdict.message;
  if (verdict && verdict.action !== "modify") throw new Error(`no such action: ${verdict.action}`);
  const input = verdict?.input ?? call.input;
  const done = spawnSync(input.command, { shell: true, cwd: input.workdir, encoding: "utf8" });
  const result = { status: "done", output: { output: done.stdout, exitCode: done.status } };
  const [replacement = result] = await emit("tool.result", { ...call, input, ...result });
  return JSON.stringify(replacement.output);
}

function requestModel(...news) {
  conversation.push(...news);
  seen.requests.push(conversation.join("\n"));
}

async function takeTurn(message, continuations) {
  const turn = { message, id: `M-${continuations + 1}` };
  const added = await emit("agent.start", turn);
  if (!isCancelled) requestModel(message, ...added.map((result) => result.message?.content ?? ""));
  if (!isCancelled && continuations === 0) {
    const result = await callTool();
    if (result === undefined) return;
    requestModel(result);
  }
  const messages = [{ role: "assistant", id: "M-reply", content: [{ type: "text", text: "done" }] }];
  const [next] = await emit("agent.end", { ...turn, status: isCancelled ? "cancelled" : "done", messages });
  if (next?.action === "continue" && continuations < MOST_CONTINUATIONS) {
    isCancelled = false;
    await takeTurn(next.userMessage, continuations + 1);
  }
}

await loadPlugins();
const unawaited = emit("session.start", {});
await takeTurn("Do the task.", 0);
await unawaited;
console.log(JSON.stringify(seen));
