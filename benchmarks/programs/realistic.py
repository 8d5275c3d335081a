"""Three checks. Every other program here makes the same three."""

from hookonce import approve, block, read, respond

event = read(on_error="block")
if event.output is not None:
    is_refused = "PRIVATE KEY" in event.output.text
else:
    is_refused = any("git push --force" in command for command in event.commands)
    is_refused |= any("PRIVATE KEY" in (file.new_text or "") for file in event.files)
respond(block("Refused by policy.") if is_refused else approve())
