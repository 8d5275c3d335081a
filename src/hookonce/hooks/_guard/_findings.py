"""What a rule reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce.shell import Program

ADVICE = {
    "delete": "Name what to delete inside the project, or leave it to the person.",
    "push": "Use --force-with-lease on a branch of your own.",
    "discard": "Keep the changes with git stash, or leave it to the person.",
    "device": "Leave it to the person.",
    "download": "Save the script and read it first.",
    "permissions": "Name the files to change, or leave it to the person.",
    "unknown": "Write the command out plainly.",
}


class Finding:
    """`deed` goes on from the command: "deletes the project". Without `is_certain`, the text leaves it open."""

    def __init__(self, rule: str, program: Program, deed: str, is_certain: bool = True) -> None:
        self.rule = rule
        self.program = program
        self.deed = deed
        self.is_certain = is_certain

    @property
    def message(self) -> str:
        command = f"`{_shortened(' '.join(self.program.argv), 120)}`" if self.program.argv else "This command"
        return f"{command} {_shortened(self.deed, 240)}. {ADVICE[self.rule]}"


class PastLimit(Finding):
    """A doubt that comes from the size of a command, and not from what its text leaves open."""

    def __init__(self, rule: str, program: Program, deed: str) -> None:
        super().__init__(rule, program, deed, is_certain=False)


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
