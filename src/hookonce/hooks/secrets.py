"""Keep key and .env files from the agent, by tool or by shell, and mask secrets in a tool's output.

Usage: python -m hookonce.hooks.secrets [OPTIONS]

  --protect PATTERN  one more file to protect, as in .gitignore
  --allow PATTERN    a file that the agent may use after all
  --mask REGEX       one more form of secret to mask
  --no-mask          leave output as it is
"""

from __future__ import annotations

import os

from hookonce import block, paths, replace_output
from hookonce.hooks._options import run_with_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--protect": [], "--allow": [], "--mask": [], "--no-mask": False}
# A folder called .env is a virtual environment.
SECRET_FILES = """
    *.env .env.* !.env/ *.pem *.key *.p12 *.pfx *.jks *.keystore *.ppk id_rsa* id_dsa* id_ecdsa* id_ed25519*
    .netrc .pgpass .pypirc .git-credentials ~/.npmrc ~/.ssh/* ~/.gnupg/* ~/.aws/* ~/.kube/config
    ~/.docker/config.json ~/.config/gh/hosts.yml
    _netrc pgpass.conf **/GitHub?CLI/hosts.yml **/AppData/Roaming/gnupg/*
    !*.example !*.sample !*.template !*.dist !.env.example.* !example.env !sample.env !.env.d.ts
    !*.pub !*.pub.pem !public.pem !public.key !public[-_]key.pem !pubkey.pem !cert.pem !cacert.pem !*chain.pem
    !~/.ssh/config !~/.ssh/known_hosts !~/.aws/config
"""


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event == "tool:after" and event.output and not options["--no-mask"]:
        from hookonce.hooks._masking import masked

        text = masked(event.output.text, options["--mask"])
        return replace_output(text) if text != event.output.text else None
    if event.event not in ("tool:before", "permission:request") or event.tool in ("list_dir", "glob"):
        return None
    root = paths.project_root(event)
    secret = paths.Patterns(_patterns(options), root)
    named = [file.path for file in paths.matching(event, _patterns(options))] if event.files else []
    for path, folder in _other_paths(event, event.cwd or root):
        # A folder of nothing but secrets is one too: `tar c ~/.ssh`.
        if secret.matches(path, folder) or (_is_folder(path, folder) and secret.matches(path + "/any", folder)):
            named.append(path)
            break
    if not named:
        return None if options["--no-mask"] else _judge_write_back(event, options["--mask"])
    return block(f"{named[0]} may hold secrets, so do not read or change it. Ask the person for what you need.")


def _judge_write_back(event: HookEvent, more: list[str]) -> Answer | None:
    if "[masked]" not in str([event.input, event.files]):  # few calls have it, and the rest need not load the masking
        return None
    from hookonce.hooks._write_back import overwritten_by_mask

    path = overwritten_by_mask(event, more)
    if path is None:
        return None
    return block(
        f"{path} has a secret that you saw as [masked]. If you wrote that back, the real value would be lost. "
        "Edit only the lines that you need to, and leave the masked ones alone."
    )


def validate(options: Options) -> None:
    import re

    paths.Patterns(_patterns(options), ".")
    for form in options["--mask"]:
        try:
            re.compile(form)
        except re.error as error:
            raise ValueError(f"--mask {form!r} is no regular expression: {error}") from None


def _patterns(options: Options) -> list[str]:
    return [*SECRET_FILES.split(), *options["--protect"], *("!" + pattern for pattern in options["--allow"])]


def _other_paths(event: HookEvent, cwd: str) -> Iterator[tuple[str, str]]:
    """What a search is told to look into, an MCP tool's paths, and the files in shell commands."""
    for key, value in (event.input or {}).items():
        is_filter = event.tool == "grep" and key in ("path", "glob", "include", "include_pattern")
        if is_filter or (event.tool == "mcp" and ("path" in key.lower() or key.startswith("file"))):
            values = value if isinstance(value, list) else [value]
            yield from ((each.rstrip("*"), cwd) for each in values if isinstance(each, str) and each[:1] != "!")
    for script in event.commands:
        from hookonce.hooks._shell_files import shell_files

        yield from dict.fromkeys(shell_files(script, event.shell, cwd))


def _is_folder(path: str, cwd: str) -> bool:
    real = paths.resolve(path, cwd)
    return paths.is_foreign(real) or os.path.isdir(real)


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="block")
