"""The event as one hook gets it: with the changes of the hooks before."""

from __future__ import annotations

from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object


class Subject:
    def __init__(self, event: Object, text: str | None = None, unreadable: str | None = None) -> None:
        self.event = event
        self.unreadable = unreadable
        """Why `event` has little more than its name."""
        self._text = text
        self._facts: Object | None = None

    def facts(self) -> Object:
        """`programs` and `touched`, as far as they are known. Only a hook that is not ours needs them."""
        if self._facts is None:
            from hookonce._dispatch.facts import facts_of

            self._facts = {} if self.unreadable else facts_of(self.event)
        return self._facts

    def payload(self) -> bytes:
        """In the agent's own spelling while nothing has changed: a guard may search it as text."""
        text = to_json(self.event["raw"]) if self._text is None else self._text
        return (text if text.endswith("\n") else text + "\n").encode()
