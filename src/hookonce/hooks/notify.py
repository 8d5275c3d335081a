"""Show a desktop notification when the agent has finished or waits for you.

Usage: python -m hookonce.hooks.notify [OPTIONS]

  --title TEXT   the title. By default the agent's and the project's names
  --private      leave out what the agent said
  --run COMMAND  a shell command to run instead. It gets NOTIFY_TITLE and NOTIFY_TEXT in its environment
"""

from __future__ import annotations

import html
import os
import sys

from hookonce import approve, paths
from hookonce.hooks._background import waits_for_subagents
from hookonce.hooks._masking import masked
from hookonce.hooks._options import run_with_options
from hookonce.hooks._system import deadline, run_program

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import Answer, HookEvent
    from hookonce.hooks._options import Options

OPTIONS: Options = {"--title": "", "--private": False, "--run": ""}
HEADLINES = {"turn:stop": "Finished.", "notification": "Wants your attention.", "permission:request": "Asks to go on."}
LONGEST_TEXT = 200
# The model wrote the text, so it is never a part of these scripts.
APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
POWERSHELL = (
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing;"
    "$icon = New-Object System.Windows.Forms.NotifyIcon;"
    "$icon.Icon = [System.Drawing.SystemIcons]::Information; $icon.Visible = $true;"
    "$icon.ShowBalloonTip(5000, $env:NOTIFY_TITLE, $env:NOTIFY_TEXT, 'None'); Start-Sleep 1"
)


def handle(event: HookEvent, options: Options) -> Answer | None:
    if event.event not in HEADLINES or event.reason == "aborted" or waits_for_subagents(event):
        return None
    root = paths.project_root(event)
    title = _one_line(options["--title"] or f"{event.caller} in {os.path.basename(root)}")
    said = "" if options["--private"] else _one_line(masked(event.error or event.message or event.reply or ""))
    text = said or ("Stopped with an error." if event.reason == "error" else HEADLINES[event.event])
    command = options["--run"] or notifier(sys.platform, title, text)
    try:
        shown, output = run_program(command, root, deadline(), {"NOTIFY_TITLE": title, "NOTIFY_TEXT": text})
    except FileNotFoundError as error:
        shown, output = False, f"{error.filename} is missing"
    return None if shown else approve(notice=f"Cannot show a notification: {output}")


def notifier(platform: str, title: str, text: str) -> list[str]:
    if platform == "darwin":
        return ["osascript", "-e", APPLESCRIPT, "--", title, text]
    if platform == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", POWERSHELL]
    # notify-send reads backslash escapes in the body, and the desktop reads markup there.
    return ["notify-send", "--", title, html.escape(text, quote=False).replace("\\", "\\\\")]


def _one_line(text: str) -> str:
    line = " ".join("".join(each if each.isprintable() else " " for each in text[: LONGEST_TEXT * 4]).split())
    return line if len(line) <= LONGEST_TEXT else line[: LONGEST_TEXT - 1] + "…"


if __name__ == "__main__":
    run_with_options(handle, OPTIONS, __doc__, on_error="approve")
