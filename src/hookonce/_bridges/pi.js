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
    const answer = await consult(event, ctx, { isGate: true });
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
    const answer = await consult(event, ctx);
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
