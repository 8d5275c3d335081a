from cchooks import PostToolUseContext, create_context

call = create_context()
if isinstance(call, PostToolUseContext):
    if "PRIVATE KEY" in call.tool_response.get("stdout", ""):
        call.output.challenge("Refused by policy.")
elif "git push --force" in call.tool_input.get("command", "") or "PRIVATE KEY" in call.tool_input.get("content", ""):
    call.output.deny("Refused by policy.")
