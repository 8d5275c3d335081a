// OpenCode, and its fork Kilo Code: a plugin. It must export nothing but this one function.

import { isMainThread } from "node:worker_threads";

const ABORT_WAIT_MS = 5000;

// OpenCode may call the function again in one process, and then sends some events to both copies.
const sessions = new Map();
const unawaited = new Set();

export default async function hookonce({ client, directory, worktree }) {
  const ownTools = new Set();
  let mcpServers = [];

  function remember({ id, parentID }) {
    const root = parentID ? (sessions.get(parentID)?.root ?? parentID) : id;
    sessions.set(id, { id, root, directory, calls: new Map() });
    return sessions.get(id);
  }

  /** A resumed session was never announced. */
  async function sessionOf(id) {
    const info = sessions.has(id) ? {} : await client.session.get({ path: { id } }).catch(() => {});
    return sessions.get(id) ?? remember({ ...info?.data, id });
  }

  async function consult(hook, event, session, { tool, isGate, ...known } = {}) {
    const projectDir = worktree === "/" ? directory : worktree;
    const agentId = session.id === session.root ? undefined : session.id;
    const facts = { cwd: directory, projectDir, sessionId: session.root, agentId, ...mcpNames(tool), ...known };
    const answer = await runHooks({ agent: "<<agent>>", hook, event, facts, isGate });
    show(joined([answer.notice, answer.action === "halt" && answer.message]));
    return answer;
  }

  /** An MCP tool is called SERVER_TOOL, which only the settings tell from any other name. */
  function mcpNames(tool) {
    const server = !ownTools.has(tool) && mcpServers.find((name) => tool?.startsWith(`${name}_`));
    return server ? { mcpServer: server, mcpTool: tool.slice(server.length + 1) } : {};
  }

  function show(message) {
    if (!message) return;
    // Under the terminal UI, plugins run in a worker.
    if (isMainThread) console.error(message);
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
  }

  async function endTurn(session) {
    const waited = new Promise((settle) => setTimeout(settle, ABORT_WAIT_MS).unref());
    await Promise.race([client.session.abort({ path: { id: session.root } }).catch(() => {}), waited]);
  }

  async function stopped(session, event) {
    const { reply, error, wasKeptWorking = false } = session;
    const facts = { reply, error, stopHookActive: wasKeptWorking, isHeadless: process.argv.includes("run") };
    const answer = await consult(event.type, event, session, facts);
    if (answer.action !== "keep_working") return;
    session.wasKeptWorking = true;
    const parts = [{ type: "text", text: answer.message, synthetic: true }];
    await client.session.prompt({ path: { id: session.id }, body: { ...session.speaker, parts } });
  }

  /** The events of the bus, for which OpenCode does not wait. */
  async function noticed(event) {
    const { sessionID, info, part, error, status } = event.properties ?? {};
    const session = sessions.get(sessionID ?? (part ?? info)?.sessionID);
    if (event.type === "session.created" && !session?.isAnnounced) {
      const created = Object.assign(session ?? remember(info), { isAnnounced: true });
      if (!info.parentID) created.start = consult(event.type, event, created);
      await created.start;
    } else if (!session) {
      return;
    } else if (event.type === "session.status" && status.type === "busy") {
      session.isBusy = true;
    } else if (event.type === "session.idle" && session.isBusy) {
      session.isBusy = false;
      await stopped(session, event);
    } else if (["session.error", "message.updated"].includes(event.type)) {
      session.error ??= error ?? info?.error;
    } else if (event.type === "permission.asked") {
      await consult(event.type, event, session);
    } else if (part?.type === "text" && part.time?.end) {
      session.reply = part.text;
    } else if (part?.state?.status === "error" && session.calls.delete(part.callID)) {
      await consult(event.type, event, session, { tool: part.tool });
    }
  }

  return {
    async config({ mcp = {} }) {
      mcpServers = Object.keys(mcp).map((name) => name.replace(/[^\w-]/g, "_"));
      mcpServers.sort((one, other) => other.length - one.length);
    },

    async "tool.definition"({ toolID }) {
      ownTools.add(toolID);
    },

    async "chat.message"(input, output) {
      const session = await sessionOf(input.sessionID);
      Object.assign(session, { reply: undefined, error: undefined });
      const typed = output.parts.filter((part) => !part.synthetic);
      if (typed.length === 0) return;
      const { agent, model } = output.message;
      Object.assign(session, { speaker: { agent, model }, wasKeptWorking: false });
      const start = await session.start;
      session.start = undefined;
      const answer = await consult("chat.message", { input, output }, session, { prompt: textOf(typed) });
      if (isRefusal(answer)) {
        // OpenCode itself shows only "Unexpected server error".
        if (answer.action === "block") show(answer.message);
        session.start = start;
        throw new Error(answer.message);
      }
      const text = joined([start?.context, answer.context]);
      const { id, sessionID, messageID } = output.parts.at(-1);
      if (text) output.parts.push({ id: `${id}h`, sessionID, messageID, type: "text", text, synthetic: true });
    },

    async "tool.execute.before"(input, output) {
      const session = await sessionOf(input.sessionID);
      const answer = await consult("tool.execute.before", { input, output }, session, {
        tool: input.tool,
        isGate: true,
      });
      if (answer.action === "halt") await endTurn(session);
      // OpenCode has no way to ask.
      if (isRefusal(answer) || answer.action === "ask")
        throw new Error(joined([answer.message, answer.context], "\n\n"));
      if (answer.input) replaceInPlace(output.args, answer.input);
      session.calls.set(input.callID, answer.context);
    },

    async "tool.execute.after"(input, output) {
      // A subtask that failed has no result.
      if (!output) return;
      const session = await sessionOf(input.sessionID);
      const held = session.calls.get(input.callID);
      session.calls.delete(input.callID);
      const answer = await consult("tool.execute.after", { input, output }, session, { tool: input.tool });
      replaceInPlace(output, withContext(withOutput(output, answer.output), joined([held, answer.context])));
      if (answer.action === "halt") await endTurn(session);
    },

    async event({ event }) {
      const work = noticed(event).catch((error) => show(`hookonce: ${event.type} failed: ${error.message}`));
      unawaited.add(work);
      await work;
      unawaited.delete(work);
    },

    // `opencode run` starts to shut down as soon as the session is idle.
    async dispose() {
      for (const work of unawaited) await work;
      for (const session of sessions.values()) {
        if (session.directory !== directory) continue;
        sessions.delete(session.id);
        if (session.id === session.root) await consult("dispose", {}, session);
      }
    },
  };
}

/** An MCP tool's result has `content`, and any other has `output`. Both may hold a second copy. */
function withOutput(result, text) {
  if (text === undefined) return { ...result };
  if (Array.isArray(result.content)) return { content: textBlocks(text) };
  const { output: _, preview: __, display: ___, ...metadata } = result.metadata ?? {};
  return { title: result.title, metadata, output: text };
}

function withContext(result, text) {
  if (!text) return result;
  if (Array.isArray(result.content)) return { ...result, content: [...result.content, ...textBlocks(text)] };
  return { ...result, output: joined([result.output, text], "\n\n") };
}
