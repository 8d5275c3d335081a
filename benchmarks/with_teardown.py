"""The README's hook, holding a file open: Python's teardown then has work to do, and is not skipped."""

from hookonce import approve, block, read, respond

held = open(__file__, "rb")  # noqa: SIM115
event = read(on_error="block")
is_forced = any("git push --force" in command for command in event.commands)
respond(block("Use --force-with-lease on a branch of your own.") if is_forced else approve())
