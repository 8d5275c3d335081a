// Installed by hookonce, which replaces this file. It starts the hooks that are listed in hookonce.json beside it.
// The first part is the same for every agent. The second passes on one agent's events and applies the answers.

import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const FORMAT = 1;
const OWN_FILE = fileURLToPath(import.meta.url);
const HOOK_LIST = join(dirname(OWN_FILE), "hookonce.json");
const DEFAULT_SECONDS = 30;
const LONGEST_SECONDS = 999_999; // a timer of over 2^31 ms would fire at once
const MOST_OUTPUT_BYTES = 64 * 2 ** 20;
const KEPT_STDERR_CHARACTERS = 300;
const DRAIN_MS = 250;
// From the weakest to the strongest.
const ACTIONS = ["approve", "skip_prompt", "modify", "replace_output", "keep_working", "ask", "block", "halt"];
const NEEDED_KEY = { modify: "input", replace_output: "output" };

/**
 * Runs the hooks that are listed for one event, in turn, and gives their one answer. It never throws.
 *
 * `call` has `agent`, `hook` (the event's name), `event`, and `facts` (what the event lacks, with `cwd`). A tool's event
 * also has `tool`, `isGate`, and `revise`, which gives the event as the answer so far has changed it. `deadline` is
 * the `performance.now()` by which the agent needs an answer.
 */
async function runHooks(call) {
  let list;
  try {
    list = readHookList();
  } catch (error) {
    // It may have held a guard.
    return combined([failure(call, "block", `cannot use ${HOOK_LIST}: ${error.message}`)]);
  }
  const folder = list.root === undefined ? call.facts.cwd : resolve(dirname(HOOK_LIST), list.root);
  const answers = [];
  for (const hook of list.hooks.filter((each) => isListedFor(each, call))) {
    try {
      const event = call.revise?.(combined(answers)) ?? call.event;
      const payload = { hookonce: { version: FORMAT, agent: call.agent }, hook: call.hook, ...call.facts, event };
      answers.push(answerOf(hook, await runProcess(hook, folder, call, JSON.stringify(payload))));
    } catch (error) {
      answers.push(failure(call, hook.onError, `the hook ${hook.command.join(" ")} ${error.message}`));
    }
  }
  return combined(answers);
}

function readHookList() {
  // Uninstalled while the agent runs.
  if (!existsSync(HOOK_LIST) && !existsSync(OWN_FILE)) return { hooks: [] };
  const list = JSON.parse(readFileSync(HOOK_LIST, "utf8").replace(/^\uFEFF/, ""));
  if (list?.version !== FORMAT) throw new Error(`its version is not ${FORMAT}. Run hookonce install again.`);
  if (!Array.isArray(list.hooks)) throw new Error("hooks is not a list");
  if (!isAbsentOr(isText, list.root)) throw new Error("root is not text");
  list.hooks.forEach((hook, index) => {
    const key = wrongKeyOf(hook ?? {});
    if (key) throw new Error(`hook ${index + 1} has no valid ${key}`);
  });
  return list;
}

function wrongKeyOf({ command, events, tools, timeout, onError }) {
  if (!isTexts(command) || command.length === 0) return "command";
  if (!isTexts(events)) return "events";
  if (!isAbsentOr(isTexts, tools)) return "tools";
  if (!isAbsentOr((seconds) => typeof seconds === "number" && seconds > 0, timeout)) return "timeout";
  return [undefined, "approve", "block"].includes(onError) ? undefined : "onError";
}

function isListedFor({ events, tools = [] }, { hook, tool }) {
  const fits = (name) => (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : tool === name);
  return events.includes(hook) && (!isText(tool) || tools.length === 0 || tools.some(fits));
}

/** Gives `stdout`, and the `fault` of a process that did not end well. */
function runProcess({ command: [program, ...args], timeout = DEFAULT_SECONDS }, cwd, call, stdin) {
  const left = ((call.deadline ?? Infinity) - performance.now()) / 1000;
  const seconds = Math.max(Math.min(timeout, left, LONGEST_SECONDS), 0.001);
  // BUN_BE_BUN would turn a hook that was compiled with Bun into Bun itself.
  const { BUN_BE_BUN: _, ...inherited } = process.env;
  const env = { ...inherited, PWD: cwd, HOOKONCE_CALLER: call.agent, HOOKONCE_TIMEOUT: String(Math.ceil(seconds)) };
  return new Promise((settle) => {
    const options = { cwd, env, detached: process.platform !== "win32", windowsHide: true };
    const child = spawn(/[\\/]/.test(program) ? resolve(cwd, program) : program, args, options);
    const chunks = [];
    let size = 0;
    let stderr = "";
    let timer = setTimeout(() => stop(`did not answer within ${Number(seconds.toFixed(1))} s`), seconds * 1000);
    const kill = () => killTree(child);

    function finish(fault) {
      clearTimeout(timer);
      process.off("exit", kill);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      settle({ stdout: Buffer.concat(chunks.splice(0)).toString("utf8"), fault });
    }

    function stop(fault) {
      kill();
      finish(fault);
    }

    function ended(code, signal) {
      const said = stderr.trim().split("\n").at(-1);
      const how = signal ? `was ended by ${signal}` : `exited with ${code}`;
      finish(code === 0 ? undefined : joined([how, said], ": "));
    }

    process.on("exit", kill);
    child.on("error", (error) => finish(`could not be started in ${cwd}: ${error.code ?? error.message}`));
    child.on("close", ended);
    // A background process of the hook may hold the pipes open. setImmediate lets what is in them be read first.
    child.on("exit", (code, signal) => {
      clearTimeout(timer);
      timer = setTimeout(() => setImmediate(ended, code, signal), DRAIN_MS);
    });
    child.stdout?.on("data", (chunk) => {
      size += chunk.length;
      if (size > MOST_OUTPUT_BYTES) stop("printed more than 64 MiB");
      else chunks.push(chunk);
    });
    child.stderr?.setEncoding("utf8").on("data", (text) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    // A hook need not read its input.
    child.stdin?.on("error", () => {}).end(`${stdin}\n`);
  });
}

function killTree(child) {
  try {
    if (process.platform !== "win32") process.kill(-child.pid, "SIGKILL");
    else spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], { windowsHide: true }).on("error", () => {});
  } catch {
    child.kill("SIGKILL");
  }
}

/** Throws what is wrong, as the end of a sentence about the hook. */
function answerOf(hook, { stdout, fault }) {
  const text = stdout.trim();
  const answer = [text, text.slice(text.lastIndexOf("\n") + 1)].map(parsed).find(isAnswer);
  // A refusal stands, whatever became of the hook afterwards.
  if (answer && (!fault || isRefusal(answer))) return answer;
  if (fault) throw new Error(fault);
  // A logger says nothing. A guard must say yes.
  if (text === "" && hook.onError !== "block") return {};
  throw new Error(text === "" ? "gave no answer" : "printed something that is not an answer");
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isAnswer(value) {
  if (value?.hookonce !== FORMAT) return false;
  const { action, message, input, output, context, notice } = value;
  if (action === undefined ? context === undefined : !ACTIONS.includes(action)) return false;
  if (action in NEEDED_KEY && value[NEEDED_KEY[action]] === undefined) return false;
  return isAbsentOr(isObject, input) && [message, output, context, notice].every((text) => isAbsentOr(isText, text));
}

function failure(call, onError, cause) {
  const notice = `hookonce: ${cause}`;
  return onError === "block" && call.isGate ? { action: "block", message: notice, notice } : { notice };
}

/** The strongest action with its messages, the last input and output, and every context and notice. */
function combined(answers) {
  const action = ACTIONS.findLast((name) => answers.some((answer) => answer.action === name)) ?? "approve";
  const all = (key, among = answers) => among.map((answer) => answer[key]).filter((value) => value !== undefined);
  const winners = answers.filter((answer) => answer.action === action);
  return {
    action,
    message: joined(all("message", winners)),
    input: all("input").at(-1),
    output: all("output").at(-1),
    context: joined(all("context")),
    notice: joined(all("notice")),
  };
}

function isRefusal({ action }) {
  return action === "block" || action === "halt";
}

function joined(texts, separator = "\n") {
  return texts.filter(Boolean).join(separator);
}

function isText(value) {
  return typeof value === "string";
}

function isTexts(value) {
  return Array.isArray(value) && value.every(isText);
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isAbsentOr(test, value) {
  return value === undefined || test(value);
}

// For the agents' parts.

function notConfirmed({ message }) {
  return `${message}\nThis needs the person's confirmation, which was not given.`;
}

/** Agents keep their own reference to a call's arguments. */
function replaceInPlace(target, source) {
  for (const key of Object.keys(target)) delete target[key];
  Object.assign(target, source);
}

function textBlocks(text) {
  return [{ type: "text", text }];
}

function textOf(blocks) {
  return Array.isArray(blocks) ? joined(blocks.map((block) => block.type === "text" && block.text)) : blocks;
}
// Pi: an extension.

export default function hookonce(pi) {
  // Held until the batch of calls ends. As steering messages, each would take a request of its own.
  const contexts = [];
  let isHalted = false;
  let wasKeptWorking = false;
  let reply;

  async function consult(event, ctx, { facts, ...more } = {}) {
    const answer = await runHooks({
      agent: "pi",
      hook: event.type,
      event,
      tool: event.toolName,
      facts: {
        cwd: ctx.cwd,
        sessionId: ctx.sessionManager.getSessionId(),
        transcriptPath: ctx.sessionManager.getSessionFile(),
        model: ctx.model?.id,
        ...facts,
      },
      ...more,
    });
    show(ctx, answer.notice);
    if (answer.action === "halt") show(ctx, answer.message);
    return answer;
  }

  function addToPrompt({ context }) {
    if (context) pi.sendMessage(forTheModel(context), { deliverAs: "nextTurn" });
  }

  pi.on("session_start", async (event, ctx) => addToPrompt(await consult(event, ctx)));

  pi.on("input", async (event, ctx) => {
    const answer = await consult(event, ctx);
    if (answer.action === "block") show(ctx, answer.message);
    if (isRefusal(answer)) return { action: "handled" };
    if (event.streamingBehavior) contexts.push(answer.context);
    else addToPrompt(answer);
  });

  pi.on("tool_call", async (event, ctx) => {
    if (isHalted) return { block: true, reason: "A hook has ended this turn.", terminate: true };
    const revise = ({ input = event.input }) => ({ ...event, input });
    const answer = await consult(event, ctx, { isGate: true, revise });
    isHalted ||= answer.action === "halt";
    contexts.push(answer.context);
    if (isRefusal(answer)) return { block: true, reason: answer.message, terminate: isHalted };
    if (answer.action === "ask") {
      const call = `${event.toolName} ${JSON.stringify(answer.input ?? event.input)}`;
      const isAllowed = ctx.hasUI && (await ctx.ui.confirm(answer.message, call));
      if (!isAllowed) return { block: true, reason: notConfirmed(answer) };
    }
    if (answer.input) replaceInPlace(event.input, answer.input);
  });

  pi.on("tool_result", async (event, ctx) => {
    // The other two hold copies of the output.
    const { details: _, structuredContent: __, ...rest } = event;
    const revise = ({ output }) => (output === undefined ? event : { ...rest, content: textBlocks(output) });
    const answer = await consult(event, ctx, { revise });
    isHalted ||= answer.action === "halt";
    contexts.push(answer.context);
    if (answer.output !== undefined) return { content: textBlocks(answer.output) };
  });

  pi.on("turn_end", (event, ctx) => {
    reply = textOf(event.message.content);
    // `terminate` holds only if every call of the batch was refused with it.
    if (isHalted) ctx.abort();
    const context = joined(contexts.splice(0));
    if (context) return { entries: withMessage(event.entries, context) };
  });

  // `context` is the whole conversation.
  pi.on("agent_before_settle", async ({ context: _, ...event }, ctx) => {
    const answer = await consult(event, ctx, { facts: { reply, stopHookActive: wasKeptWorking } });
    if (answer.action !== "keep_working" || isHalted) return;
    wasKeptWorking = true;
    return { continue: true, entries: withMessage(event.entries, answer.message) };
  });

  pi.on("agent_settled", () => {
    isHalted = false;
    wasKeptWorking = false;
  });

  pi.on("session_before_compact", async ({ type, reason, customInstructions }, ctx) => {
    await consult({ type, reason, customInstructions }, ctx);
  });

  pi.on("session_shutdown", async (event, ctx) => {
    await consult(event, ctx);
  });
}

function forTheModel(content) {
  return { customType: "hookonce", content, display: false };
}

function withMessage(entries, content) {
  return [...entries, { type: "custom_message", ...forTheModel(content) }];
}

function show(ctx, text) {
  if (!text) return;
  if (ctx.hasUI) ctx.ui.notify(text, "warning");
  else console.error(text);
}
