from hookonce import block, run


def handle(event):
    if event.event == "tool:before" and any("git push --force" in c for c in event.commands):
        return block("Use --force-with-lease on a branch of your own.")
    return None


run(handle, on_error="block")
