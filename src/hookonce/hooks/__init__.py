"""Ready hooks. Each runs as `python -m hookonce.hooks.NAME`, or as a table of hookonce.toml."""

import gc
import os
import sys

# `-m` puts the project first on the path, where its own json.py or glob.py would be imported for Python's.
if sys.argv[:1] == ["-m"] and sys.path[:1] == [os.getcwd()]:
    del sys.path[0]


def start(name: str) -> None:
    """Run a ready hook from `python -c`, as released start scripts do.

    `-m` is slower, and imports `types` and more before this package, from the project if it has them. That would
    end a guard with exit code 1, which most agents take for a pass.
    """
    sys.path[:] = [folder for folder in sys.path if folder]
    gc.disable()  # the process is short, and collecting would cost 4% of an empty one
    for finder in sys.meta_path:
        spec = finder.find_spec(f"{__name__}.{name}", __path__)
        if spec is not None:
            exec(spec.loader.get_code(spec.name), {"__name__": "__main__"})  # type: ignore[union-attr]
            return
    print(f"hookonce: there is no ready hook {name!r}", file=sys.stderr)
    sys.exit(2)
