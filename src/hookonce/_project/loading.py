"""Reading a folder's files. Parsing TOML takes longer than starting Python, so the result is kept, by the bytes."""

from __future__ import annotations

import marshal
import os
import stat

from hookonce._project.model import FILE_NAME, LOCAL_NAME, HookFile, SetupError
from hookonce._state import save_state, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookonce._json_text import Object

LARGEST_FILE = 1024 * 1024
# For a cache's name. `hashlib` is slow to import, and two files with one name only take turns.
LARGE_PRIME = 2**61 - 1


def load_hooks(folder: str, is_users: bool, is_managed: bool = False) -> HookFile | None:
    """None if the folder has no hookonce.toml. Raises SetupError if a file cannot be used."""
    path, local_path = os.path.join(folder, FILE_NAME), os.path.join(folder, LOCAL_NAME)
    content = read_file(path)
    if content is None:
        return None
    if is_managed:  # The user could write the cache.
        from hookonce._project.validation import checked_managed_file

        return hook_file([checked_managed_file(folder, content, read_file)], folder, is_users)
    local = None if is_users else read_file(local_path)
    # Another hookonce may make something else of the same bytes.
    key = (content, local, is_users, __file__, os.stat(__file__).st_mtime_ns if os.path.exists(__file__) else None)
    name = f"{int.from_bytes(os.fsencode(__file__ + os.path.abspath(path)), 'big') % LARGE_PRIME:x}"
    parsed = _cached(name, key)
    if parsed is None:
        from hookonce._project.validation import checked_files

        included: dict[str, bytes | None] = {}
        parsed = checked_files(
            folder, content, local, is_users, lambda each: included.setdefault(each, read_file(each))
        )
        try:  # noqa: SIM105 - contextlib is slow to import
            save_state(marshal.dumps((key, included, parsed)), "parsed", name)
        except OSError:
            pass
    return hook_file(parsed, folder, is_users)


def hook_file(parsed: list[Object], folder: str, is_users: bool) -> HookFile:
    file, *local = [HookFile(content, folder, is_users) for content in parsed]
    file.local_hooks = local[0].hooks if local else []
    file.named = [path for each in (file, *local) for path in each.named]
    return file


def read_file(path: str) -> bytes | None:
    """A broken link is a file that cannot be read, not one that is absent."""
    if not os.path.lexists(path):
        return None
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise SetupError(f"{path} is not a file.")
        if status.st_size > LARGEST_FILE:
            raise SetupError(f"{path} is too large: the limit is {LARGEST_FILE >> 20} MiB.")
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise SetupError(f"{path} cannot be read: {error.strerror}.") from None


def _cached(name: str, key: object) -> list[Object] | None:
    try:
        with open(state_path("parsed", name), "rb", buffering=0) as file:
            stored_key, included, parsed = marshal.loads(file.read())
        is_fresh = stored_key == key and all(read_file(path) == content for path, content in included.items())
    except (OSError, EOFError, ValueError, TypeError, AttributeError):
        return None
    return parsed if is_fresh and isinstance(parsed, list) else None
