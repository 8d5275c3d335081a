"""The hook modes of the other probes, so that the process tests cover Python too."""

import os
import sys

import hookonce


def spin(event: hookonce.HookEvent) -> None:
    while True:
        pass


def main(mode: str, policy: str, deadline_ms: str = "") -> None:
    on_error: hookonce.OnError = "block" if policy == "block" else "approve"
    if mode == "slow":
        hookonce.run(spin, on_error, int(deadline_ms) / 1000 if deadline_ms else None)
    event = hookonce.read(on_error)
    print("stray")
    if mode == "read-slow":
        spin(event)
    while mode == "child" and os.system(os.environ["PROBE_SCRIPT"]):
        pass
    if mode == "crash":
        raise RuntimeError("boom")
    if mode == "size":
        hookonce.respond(hookonce.block(str(len(event.output.text if event.output else event.files[0].new_text or ""))))
    hookonce.respond(hookonce.block("x" * 3_000_000 if mode == "large" else event.commands[0]))


if __name__ == "__main__":
    main(*sys.argv[1:])
