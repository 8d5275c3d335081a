"""Write the generated files, or with --check see that they are fresh."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from codegen import GENERATED, ROOT, BuildError, data, docs, sdk_types, speed
from codegen.catalog import catalog
from codegen.claims import proven_records
from codegen.conversations import form_tables, start_tables, transcript_tables
from codegen.javascript import javascript_core, javascript_dialects
from codegen.locks import lock_tables
from codegen.python_tables import python_tables
from codegen.python_types import python_types
from codegen.samples import agent_samples, readings_module, samples_module, usual_payloads
from codegen.subset import check_core
from codegen.translate import translated_core

Generator = Callable[[Path], dict[str, str]]


def generated_files(root: Path) -> dict[str, str]:
    check_core(root)
    loaded = data.load(root)
    samples = agent_samples(root, loaded)
    return {
        "src/hookonce/_generated/__init__.py": f"# {GENERATED}\n",
        "src/hookonce/_generated/catalog.py": catalog(loaded),
        "src/hookonce/_generated/locks.py": lock_tables(loaded),
        "src/hookonce/_generated/forms.py": form_tables(loaded),
        "src/hookonce/_generated/starts.py": start_tables(loaded),
        "src/hookonce/_generated/transcripts.py": transcript_tables(loaded),
        "src/hookonce/_generated/tables.py": python_tables(loaded),
        "src/hookonce/_generated/samples.py": samples_module(samples, loaded),
        "src/hookonce/_generated/readings.py": readings_module(loaded),
        "src/hookonce/_generated/types.py": python_types(loaded),
        **{f"sdks/rust/src/generated/{name}": text for name, text in translated_core(root, loaded).items()},
        "sdks/rust/src/generated/types.rs": sdk_types.rust(loaded),
        "sdks/typescript/src/generated/core.ts": javascript_core(root, loaded),
        "sdks/typescript/src/generated/dialects.ts": javascript_dialects(loaded),
        "sdks/typescript/src/generated/types.ts": sdk_types.typescript(loaded),
        "sdks/typescript/src/generated/usual.ts": usual_payloads(samples),
        "sdks/go/types_generated.go": sdk_types.go(loaded),
        "sdks/dotnet/Hookonce/Generated/Types.g.cs": sdk_types.csharp(loaded),
        "docs/generated/speed-figures.md": speed.figures_page(root),
        "docs/generated/speed.svg": speed.chart(root),
        "docs/generated/tool-names.md": docs.tool_names(loaded),
        "docs/generated/agents.md": docs.agents(loaded, proven_records(root)),
    }


def stale_files(root: Path, generate: Generator = generated_files) -> dict[str, str]:
    return {
        name: text
        for name, text in generate(root).items()
        if not (root / name).exists() or (root / name).read_text("utf-8") != text
    }


def main(generate: Generator = generated_files) -> None:
    parser = argparse.ArgumentParser(prog="dev.py generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    arguments = parser.parse_args()
    try:
        stale = stale_files(ROOT, generate)
    except BuildError as error:
        sys.exit(str(error))
    if arguments.check and stale:
        sys.exit(f"Stale: {', '.join(stale)}. Run: python3 dev.py generate")
    for name, text in stale.items():
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).write_bytes(text.encode())
        print("wrote", name)


if __name__ == "__main__":
    main()
