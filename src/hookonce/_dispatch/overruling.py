"""What the person's grants and pauses do to one event. Nothing that is `final` gives way to them."""

from __future__ import annotations

from hookonce._core.dialect import GATES
from hookonce._core.outcome import HOLDING
from hookonce._dispatch.causes import EVERYTHING
from hookonce._state.overrides import clear_mark, current_overrides, identity_of, pause_told, set_mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._dispatch.call import Call
    from hookonce._json_text import Object
    from hookonce._project import Hook

USED = "used"


class Overruling:
    def __init__(self, call: Call, event: Object, project: str) -> None:
        self._event = event
        self._pauses = current_overrides("pause", project)
        self._paused = [pause.get("name") for pause in self._pauses.values()]
        grants = current_overrides("grant", project) if event["event"] in GATES else {}
        if call.has("--alone"):
            self._grants = {key: grants[key] for key in call.values("--grant") if key in grants}
        else:
            self._grants = self._claimed(grants, call.folder)
        self.lifted: list[Object] = [cause for grant in self._grants.values() for cause in grant["lifts"]]

    @property
    def options(self) -> list[str]:
        """For a dispatcher that this one starts."""
        return ["--overruled", *[f"--grant={key}" for key in self._grants]]

    @property
    def allowed_ids(self) -> list[str]:
        return [grant["decision"] for grant in self._grants.values()]

    def _claimed(self, grants: dict[str, Object], folder: str) -> dict[str, Object]:
        """Before the hooks run, so that of two calls at once only one has it."""
        if not grants:
            return {}
        from hookonce._dispatch.logged_call import call_digest

        own = [call_digest(self._event), self._event["event"], folder]
        fitting = [key for key, grant in grants.items() if [grant[x] for x in ("digest", "event", "scope")] == own]
        return {key: grants[key] for key in fitting if set_mark(key, USED)}

    def give_back(self) -> None:
        """The call was refused all the same, so it has not had its one run."""
        for key in self._grants:
            clear_mark(key, USED)

    def is_paused(self, hook: Hook) -> bool:
        return hook.book is None and not hook.is_final and (None in self._paused or hook.name in self._paused)

    def rules_left_out(self, hook: Hook) -> list[str]:
        """Of a file's rules, or of those of a ready hook."""
        if hook.book is None and hook.is_final:
            return []
        is_book, start = hook.book is not None, "" if hook.book else f"{hook.name}/"
        lifted = [
            x["name"] for x in self.lifted if (x["folder"], "file" in x) == (hook.folder, is_book) and "error" not in x
        ]
        names = [EVERYTHING if name is None else name for name in self._paused + lifted]
        return [name.removeprefix(start) for name in names if name.startswith(start)]

    def lifts(self, cause: Object) -> bool:
        """A grant for a question lifts no block, and one for an answer lifts no crash."""
        return (
            cause["action"] in HOLDING
            and not cause.get("final")
            and any(
                identity_of(seen) == identity_of(cause) and (seen["action"] != "ask" or cause["action"] == "ask")
                for seen in self.lifted
            )
        )

    def announcements(self) -> list[str]:
        """At a session's start. Some agents have no such event, so also at a session's first."""
        if not self._pauses:
            return []
        from hookonce._dispatch.logged_call import digest_of

        session, lines = digest_of([self._event["caller"], self._event.get("sessionId")]), []
        for key, pause in self._pauses.items():
            if set_mark(key, session) or self._event["event"] == "session:start":
                lines.append(f"hookonce: {pause_told(pause)}")
        return lines
