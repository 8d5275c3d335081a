import polyhook

event = polyhook.read()
given = event.input or {}
if event.event == "tool:after":
    is_refused = "PRIVATE KEY" in event.output.get("stdout", "") if event.output else False
else:
    is_refused = "git push --force" in given.get("command", "") or "PRIVATE KEY" in given.get("content", "")
polyhook.respond(polyhook.block("Refused by policy.") if is_refused else polyhook.approve())
