"""`hookonce bundle`."""

from __future__ import annotations

from pathlib import Path

import click

import hookonce.hooks
from hookonce._bundle import bundle_text, is_bundle
from hookonce._bundle.sources import BundleError
from hookonce._cli.report import Failure, print_line
from hookonce.hooks._catalog import READY


@click.command("bundle")
@click.argument("hook", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write it. By default NAME_bundle.py, beside the hook.",
)
def command(hook: Path, output: Path | None) -> None:
    """Pack a Python hook and hookonce into one file.

    The file runs on a Python with nothing installed. It holds HOOK, hookonce, and the modules that HOOK imports from
    its own folder. HOOK is a script, or the name of a ready hook. A hook in hookonce.toml needs no bundle.

    \b
    Examples:
      hookonce bundle guard.py
      hookonce bundle secrets -o tools/secrets_hook.py
      hookonce install -- guard_bundle.py
    """
    output = output or hook.with_name(f"{hook.stem}_bundle.py")
    ready = str(hook) if str(hook) in READY and not hook.exists() else None
    if ready:
        hook = Path(hookonce.hooks.__file__).with_name(f"{hook}.py")
    try:
        text = bundle_text(hook, ready)
        if output.exists() and not is_bundle(output):
            raise BundleError(f"{output} exists and is no bundle. Name another file with --output.")
        output.parent.mkdir(parents=True, exist_ok=True)
        with click.open_file(str(output), "wb", atomic=True) as file:
            file.write(text.encode())
    except BundleError as error:
        raise Failure(error) from None
    except OSError as error:
        raise Failure(f"Cannot write {output}: {error.strerror}") from None
    print_line(f"Wrote {output}. It needs only Python 3.9 or later.")
