"""How long a guard may take. Most agents let the call run when its hook times out."""

from __future__ import annotations

from hookonce._core.values import first_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

LONGEST_TIMEOUT_DIGITS = 6


def deadline_ms(env: Object, dialect: Object) -> int:
    """The agent's time limit, less what starting the process and answering may take on a busy machine."""
    given = first_text({}, ["$HOOKONCE_TIMEOUT"], env) or ""
    is_valid = given.strip("0123456789") == "" and given.strip("0") != "" and len(given) <= LONGEST_TIMEOUT_DIGITS
    limit = int(given) if is_valid else int(dialect["timeout"])
    if limit == 1:
        return 500
    seconds = limit - (2 if limit >= 10 else 1)
    return int(f"{seconds}000")  # the subset has no multiplication
