"""The runtime's `__main__`. It is compiled at every start, so it does only what each start needs."""

import gc
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit(1)
gc.disable()  # the process is short, and collecting would cost 3% of an empty one
archive = os.path.abspath(sys.argv[0])
with open(archive, "rb", 0) as file:
    file.seek(-32, 2)
    digest = os.path.basename(file.read().decode())
base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.local/state")
folder = os.path.join(base, "hookonce", "runtimes", digest)
if sys.argv[1] == "managed":  # The user could write the unpacked copy.
    folder = archive
sys.path.insert(0, folder)
try:
    if folder != archive:
        import hookonce_loader  # type: ignore[import-not-found]  # noqa: F401

    from hookonce._dispatch import main
except Exception:
    if folder == archive:
        raise
    sys.path[0] = archive
    from unpack import unpacked  # type: ignore[import-not-found]

    sys.path[0] = folder = unpacked(archive, folder)
    from hookonce._dispatch import main
main(folder)
