"""The generated files that are made from the package itself, and so after all the others."""

from __future__ import annotations

import json
from pathlib import Path

from codegen import GENERATED
from codegen.__main__ import main
from hookonce._generated.builds import BUILDS
from hookonce._install.runtime import own_runtime
from hookonce._project.schema import file_schema

HEAD = f'''# {GENERATED}
"""The digest of each build of the runtime, from build 1. With these, `sync --check` knows an earlier release's."""

'''


def builds() -> list[str]:
    """Any change to what a runtime holds makes a new build."""
    return BUILDS if BUILDS[-1:] == [own_runtime().digest] else [*BUILDS, own_runtime(len(BUILDS) + 1).digest]


def generated_files(root: Path) -> dict[str, str]:
    schema = json.dumps(file_schema(), indent=2).removeprefix("{")
    return {
        "src/hookonce/_generated/builds.py": HEAD
        + "BUILDS = [\n"
        + "".join(f"    {each!r},\n" for each in builds())
        + "]\n",
        "docs/generated/hookonce.schema.json": f'{{ "$comment": {json.dumps(GENERATED)},{schema}\n',
    }


if __name__ == "__main__":
    main(generated_files)
