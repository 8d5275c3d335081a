"""Telling an agent from the others that copy its payload, and ignore some of its answers."""

from __future__ import annotations

from hookonce._core.call import argument_texts, find_call
from hookonce._core.dialect import load_dialect
from hookonce._core.values import first_text, has_wanted, matches_any
from hookonce._generated.tables import IMITATED, OTHER_SENDERS
from hookonce._json_text import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object


def is_imitation(payload: Object, env: Object, dialect_id: str, is_signed: bool) -> bool:
    """Proof that the agent itself sent it outranks every mark, so a later version may add any key."""
    proofs = IMITATED.get(dialect_id)
    if proofs is None or matches_any(payload, proofs["genuine"]) or is_in_its_store(payload, env, proofs):
        return False
    return (
        matches_any(payload, OTHER_SENDERS["payloads"])
        or has_foreign_transcript(payload)
        or names_another_client(payload, proofs["names"])
        or (not is_signed and has_foreign_tool(payload, dialect_id))
    )


def is_in_its_store(payload: Object, env: Object, proofs: Object) -> bool:
    """Whether the transcript is the agent's own, wherever the person has moved its folder."""
    store = proofs.get("store")
    transcript = transcript_in(payload)
    if store is None or store["subfolder"] not in transcript:
        return False
    session = first_text({}, [store["session"]], env)
    if session is not None and session == first_text(payload, ["session_id"], {}):
        return True
    folder = first_text({}, [store["folder"]], env)
    return folder is not None and folder.replace("\\", "/").rstrip("/") + store["subfolder"] in transcript


def transcript_in(payload: Object) -> str:
    return (first_text(payload, ["transcript_path"], {}) or "").replace("\\", "/")


def has_foreign_transcript(payload: Object) -> bool:
    transcript = transcript_in(payload)
    return has_wanted([transcript], OTHER_SENDERS["folders"]) and not has_wanted([transcript], OTHER_SENDERS["scratch"])


def names_another_client(payload: Object, own_names: list[str]) -> bool:
    named = {key: to_json(value) for key, value in payload.items() if has_wanted([key], OTHER_SENDERS["keys"])}
    return any(text[:1] in ['"', "{"] and not has_wanted([key, text], own_names) for key, text in named.items())


def has_foreign_tool(payload: Object, dialect_id: str) -> bool:
    """Whether the call has a command or a file that the dialect would not show to a guard."""
    own = find_call(payload, load_dialect(dialect_id), {})
    if own is None or own["spec"].get("tool") == "mcp" or shows_a_subject(own):
        return False
    guessed = find_call(payload, load_dialect("unknown"), {})
    return guessed is not None and shows_a_subject(guessed)


def shows_a_subject(call: Object) -> bool:
    return any(len(argument_texts(call, key)) > 0 for key in ["command", "file_path", "path", "patch"])
