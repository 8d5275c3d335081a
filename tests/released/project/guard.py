from hookonce import approve, block, read, respond

event = read(on_error="block")
if event.event == "tool:before" and any("git push --force" in c for c in event.commands):
    respond(block("Use --force-with-lease on a branch of your own."))
else:
    respond(approve())
