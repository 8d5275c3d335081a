"""Importing an unpacked runtime with one read for each module.

Python would list each folder and compare each source with its bytecode, which takes a sixth of an empty interpreter's
time. A runtime's folder is named for its content, so its bytecode cannot go stale.
"""

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType
else:
    ModuleSpec = type(sys.__spec__)  # importlib is slow to import

FOLDER = os.path.dirname(__file__)
PACKAGE_FILE = os.sep + "__init__.py"


class Loader:
    def __init__(self, code: "CodeType", source: str) -> None:
        self._source = source
        self._code = code

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        code = _code_of(name) if name.partition(".")[0] == "hookonce" else None
        if code is None:
            return None
        base, is_package = _base_of(name), code.co_filename.endswith(PACKAGE_FILE)
        source = base + (PACKAGE_FILE if is_package else ".py")
        spec = ModuleSpec(name, cls(code, source), origin=source)  # type: ignore[arg-type]
        spec.submodule_search_locations = [base] if is_package else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        module.__file__ = self._source
        exec(self._code, module.__dict__)

    def get_code(self, name: str) -> "CodeType":
        return self._code


def _base_of(name: str) -> str:
    return FOLDER + os.sep + name.replace(".", os.sep)


def _code_of(name: str) -> "CodeType | None":
    kept = f"{FOLDER}/__pycache__/{name}.{sys.implementation.cache_tag}-{sys.hexversion:x}"
    try:
        with open(kept, "rb", 0) as file:
            code: CodeType = marshal.loads(file.read())
        return code
    except (OSError, EOFError, ValueError, TypeError):
        return _compiled(name, kept)


def _compiled(name: str, kept: str) -> "CodeType | None":
    """None leaves the module to Python's own import, which says what is wrong."""
    base, scratch = _base_of(name), f"{kept}.{os.getpid()}"
    source = base + (PACKAGE_FILE if os.path.isdir(base) else ".py")
    try:
        with open(source, "rb") as file, open(scratch, "wb") as copy:
            code = compile(file.read(), source, "exec", dont_inherit=True)
            marshal.dump(code, copy)
        os.replace(scratch, kept)
    except OSError:
        return None
    return code


sys.meta_path.insert(0, Loader)
