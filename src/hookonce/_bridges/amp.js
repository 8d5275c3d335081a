// Amp: a plugin. One process serves several threads.

export default function hookonce(amp) {
  const threads = new Map();

  function threadOf({ thread: { id } }) {
    if (!threads.has(id)) threads.set(id, { contexts: new Map() });
    return threads.get(id);
  }

  async function consult(hook, event, ctx, { facts, ...more } = {}) {
    const root = amp.system?.workspaceRoot?.toString();
    const cwd = root?.startsWith("file:") ? fileURLToPath(root) : process.cwd();
    const answer = await runHooks({
      agent: "amp",
      hook,
      event,
      facts: { cwd, projectDir: cwd, sessionId: event.thread.id, ...facts },
      ...more,
    });
    show(ctx, answer.notice);
    return answer;
  }

  amp.on("session.start", async (event, ctx) => {
    const thread = threadOf(event);
    // Amp does not wait for this handler, so the first prompt does.
    thread.start = consult("session.start", event, ctx);
    await thread.start;
  });

  amp.on("agent.start", async (event, ctx) => {
    const thread = threadOf(event);
    if (event.message === thread.followUp) return {};
    thread.followUp = undefined;
    const start = await thread.start;
    const answer = await consult("agent.start", event, ctx);
    if (isRefusal(answer)) {
      show(ctx, answer.message);
      await ctx.thread.cancel();
      return {};
    }
    thread.start = undefined;
    const content = joined([start?.context, answer.context]);
    // Some builds drop a message that is not displayed.
    return content ? { message: { content, display: true } } : {};
  });

  amp.on("tool.call", async (event, ctx) => {
    const answer = await consult("tool.call", event, ctx, { isGate: true });
    const reject = (reason) => ({ action: "reject-and-continue", message: joined([reason, answer.context], "\n\n") });
    if (answer.action === "halt") return { action: "error", message: answer.message };
    if (answer.action === "block") return reject(answer.message);
    if (answer.action === "ask" && !(await isConfirmed(ctx, answer, event))) return reject(notConfirmed(answer));
    if (answer.context) threadOf(event).contexts.set(event.toolUseID, answer.context);
    // Amp's `allow` means no objection: it overrules no other plugin.
    return answer.input ? { action: "modify", input: answer.input } : { action: "allow" };
  });

  amp.on("tool.result", async (event, ctx) => {
    const answer = await consult("tool.result", event, ctx);
    const context = joined([threadOf(event).contexts.get(event.toolUseID), answer.context]);
    if (answer.output === undefined && !context) return;
    const { output = event.output } = answer;
    const error = event.error && (answer.output ?? event.error);
    return {
      status: event.status,
      output: withContext(output, context),
      ...(error && { error: withContext(error, context) }),
    };
  });

  amp.on("agent.end", async ({ messages, ...event }, ctx) => {
    const thread = threadOf(event);
    thread.contexts.clear();
    const reply = textOf(messages?.findLast(({ role }) => role === "assistant")?.content);
    const facts = { reply, stopHookActive: thread.followUp !== undefined };
    const answer = await consult("agent.end", event, ctx, { facts });
    thread.followUp = answer.action === "keep_working" && event.status === "done" ? answer.message : undefined;
    if (thread.followUp !== undefined) return { action: "continue", userMessage: thread.followUp };
  });
}

/** With no person there, Amp's dialogs throw. */
async function isConfirmed(ctx, { message, input }, event) {
  // Indented, so that Markdown shows it as it is.
  const call = `    ${event.tool} ${JSON.stringify(input ?? event.input)}`;
  try {
    return (await ctx.ui.confirm({ title: message, message: call })) === true;
  } catch {
    return false;
  }
}

async function show(ctx, text) {
  try {
    if (text) await ctx.ui.notify(text);
  } catch {
    console.error(text);
  }
}

function withContext(output, context) {
  if (!context) return output;
  if (typeof output?.output === "string") return { ...output, output: withContext(output.output, context) };
  return joined([typeof output === "string" ? output : JSON.stringify(output), context], "\n\n");
}
