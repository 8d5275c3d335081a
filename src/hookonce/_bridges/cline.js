// Cline: a plugin.

import { writeSync } from "node:fs";

// Cline goes on without a plugin that takes 3 seconds, and turns it off after five such calls.
const MS_FOR_EACH_EVENT = 2500;

// A teammate has no parentAgentId, but starts while its lead runs.
const parents = new Map();
let runningLead;
let hasStarted = false;
let session = {};

async function consult(hook, event, snapshot, { isGate, deadline = performance.now() + MS_FOR_EACH_EVENT } = {}) {
  const answer = await runHooks({
    agent: "cline",
    hook,
    event,
    facts: {
      cwd: session.cwd ?? session.workspaceInfo?.rootPath ?? process.cwd(),
      projectDir: session.workspaceInfo?.rootPath,
      sessionId: session.session?.sessionId,
      agentId: snapshot?.agentId,
      parentAgentId: snapshot?.parentAgentId ?? parents.get(snapshot?.agentId),
    },
    isGate,
    seconds: Math.max(Math.round(deadline - performance.now()), 1) / 1000,
  });
  // Cline itself shows the reason of neither.
  show(joined([answer.notice, ["halt", "ask"].includes(answer.action) && answer.message]));
  return answer;
}

async function beforeRun({ snapshot }) {
  const { agentId, parentAgentId, messages } = snapshot;
  if (!parents.has(agentId)) parents.set(agentId, parentAgentId ?? runningLead);
  if (!parents.get(agentId)) runningLead = agentId;
  const deadline = performance.now() + MS_FOR_EACH_EVENT;
  // Not in setup() itself, where a slow hook would turn the plugin off.
  const start = hasStarted ? {} : await consult("setup", {}, snapshot, { deadline });
  hasStarted = true;
  const answer = await consult("beforeRun", { message: messages.at(-1) }, snapshot, { deadline });
  if (answer.action === "block") show(answer.message);
  return { stop: isRefusal(answer), reason: answer.message, appendContext: joined([start.context, answer.context]) };
}

async function beforeTool({ snapshot, toolCall: { toolName, toolCallId }, input }) {
  const answer = await consult("beforeTool", { toolName, toolCallId, input }, snapshot, { isGate: true });
  const result = withContext(answer);
  if (isRefusal(answer)) return { ...result, skip: true, stop: answer.action === "halt", reason: answer.message };
  if (answer.input) result.input = answer.input;
  if (answer.action === "ask") result.policy = { autoApprove: false };
  if (answer.action === "skip_prompt") result.policy = { autoApprove: true };
  return result;
}

async function afterTool({ snapshot, toolCall: { toolName, toolCallId }, input, result, durationMs }) {
  const answer = await consult("afterTool", { toolName, toolCallId, input, result, durationMs }, snapshot);
  const stop = answer.action === "halt" && { stop: true, reason: answer.message };
  return {
    ...withContext(answer),
    ...stop,
    ...(answer.output !== undefined && { result: { ...result, output: answer.output } }),
  };
}

async function afterRun({ snapshot, result: { status, outputText, iterations, error } }) {
  if (snapshot.agentId === runningLead) runningLead = undefined;
  await consult("afterRun", { status, outputText, iterations, error: error?.message }, snapshot);
}

/** Cline has no channel to the person, and discards a plugin's console. */
function show(text) {
  if (!text) return;
  session.logger?.log(text);
  try {
    writeSync(2, `${text}\n`);
  } catch {
    // A closed stderr must not cost the answer.
  }
}

/** Cline merges the plugins' results key by key, so an empty key would erase another's. */
function withContext({ context }) {
  return context ? { appendContext: context } : {};
}

export default {
  // Of two plugins with one name, only one is loaded: the user's and the project's must differ.
  name: `hookonce (${FOLDER})`,
  manifest: { capabilities: ["hooks"] },
  setup(_, context) {
    session = context;
    context.onDispose?.(() => consult("dispose", {}));
  },
  hooks: { beforeRun, beforeTool, afterTool, afterRun },
};
