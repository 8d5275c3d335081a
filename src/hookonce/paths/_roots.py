"""Where an event's project is, also in the other checkouts of its repository."""

from __future__ import annotations

from hookonce.paths._spelling import (
    absolute_by_text,
    is_local_path,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce import HookEvent


def project_root(event: HookEvent) -> str:
    """The project as the agent names it, or its place in the git worktree to which the session has moved.

    If the agent names none, the git checkout around the session's folder, or that folder.
    """
    # `event.cwd` may be a folder that the model chose for this one call.
    sent = event.raw.get("cwd")
    session_folder = sent if isinstance(sent, str) and sent else event.cwd or "."
    if event.project_dir and session_folder == event.project_dir:
        return event.project_dir
    from hookonce.paths._checkouts import checkout_around, in_worktree

    start = absolute_by_text(session_folder, event.project_dir or None)
    if not event.project_dir:
        return checkout_around(start) or start
    is_on_disk = is_local_path(event.project_dir) and is_local_path(start)
    return (in_worktree(event.project_dir, start) if is_on_disk else None) or event.project_dir


def other_roots(root: str) -> list[str]:
    """The same project in the other checkouts of its repository: the main one, and each worktree."""
    from hookonce.paths._checkouts import in_other_checkouts

    return in_other_checkouts(root) if is_local_path(absolute_by_text(root, None)) else []


def main_root(root: str) -> str | None:
    """The same project in the main checkout, if it is in a worktree."""
    from hookonce.paths._checkouts import in_main_checkout

    return in_main_checkout(root) if is_local_path(absolute_by_text(root, None)) else None
