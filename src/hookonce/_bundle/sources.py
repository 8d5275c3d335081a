"""Finding the modules that a hook needs: hookonce's, and its own from the folder that it is in."""

from __future__ import annotations

import ast
import importlib.util
import re
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import hookonce

PACKAGES = Path(hookonce.__file__).parent.parent
ENCODING_LINE = re.compile(r"\A((?:.*\n)?[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")
ON_SOME_SYSTEMS = ("_winapi", "msvcrt", "winreg", "winsound", "fcntl", "grp", "posix", "pwd", "resource", "termios")
OPTIONAL_IMPORT_HANDLERS = ("ImportError", "ModuleNotFoundError")


class BundleError(Exception):
    """The hook cannot become one file. The message says why."""


@dataclass(frozen=True)
class Module:
    source: str
    is_package: bool = False


@dataclass
class Sources:
    """The hook is the module `__main__`."""

    folder: Path
    modules: dict[str, Module] = field(default_factory=dict)

    def add(self, name: str, path: Path) -> None:
        is_package = path.name == "__init__.py" and name != "__main__"
        source, tree = _read(path) if path.exists() or not is_package else ("", ast.parse(""))
        self.modules[name] = Module(source, is_package)
        package = name if is_package else name.rpartition(".")[0]
        for node, is_optional in _imports(tree, False):
            for imported in _imported_names(node, package, path):
                self._follow(imported, None if is_optional else f"{path}:{node.lineno}")

    def _follow(self, dotted: str, needed_at: str | None) -> None:
        parts = dotted.split(".")
        root = PACKAGES if parts[0] == "hookonce" else self.folder
        for length in range(1, len(parts) + 1):
            name, stem = ".".join(parts[:length]), root.joinpath(*parts[:length])
            if name in self.modules:
                continue
            if length > 1 and sys.modules.get(name) is hookonce:  # the wheel has it inside the package's own module
                return
            files = [path for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()]
            if files or (any(stem.glob("*.py")) and not _is_standard(name)):
                self.add(name, files[0] if files else stem / "__init__.py")
            elif length == 1 and needed_at is not None and not _is_standard(name):
                raise BundleError(
                    f"{needed_at} imports {name}, which a bare Python lacks. "
                    "A bundle holds hookonce and the modules in the hook's folder."
                )
            else:
                return


def sources_of(hook: Path) -> dict[str, Module]:
    sources = Sources(hook.parent)
    sources.add("__main__", hook)
    return sources.modules


def _read(path: Path) -> tuple[str, ast.Module]:
    try:
        source = importlib.util.decode_source(path.read_bytes())
        return ENCODING_LINE.sub(r"\1utf-8", source), ast.parse(source, str(path))
    except OSError as error:
        raise BundleError(f"Cannot read {path}: {error.strerror}") from None
    except (SyntaxError, ValueError) as error:
        raise BundleError(f"{path} is not valid Python: {error}") from None


def _imports(node: ast.AST, is_optional: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        yield node, is_optional
    if isinstance(node, ast.Try):
        caught = " ".join(ast.unparse(handler.type) for handler in node.handlers if handler.type)
        is_optional = is_optional or any(name in caught for name in OPTIONAL_IMPORT_HANDLERS)
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if isinstance(node, ast.If) and is_for_types else ast.iter_child_nodes(node):
        yield from _imports(child, is_optional)


def _imported_names(node: ast.Import | ast.ImportFrom, package: str, path: Path) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    try:
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
    except ImportError as error:
        raise BundleError(f"{path}:{node.lineno}: {error}") from None
    return [module, *(f"{module}.{alias.name}" for alias in node.names if alias.name != "*")]


def _is_standard(name: str) -> bool:
    if sys.version_info >= (3, 10):
        return name in sys.stdlib_module_names
    spec = None if "." in name else importlib.util.find_spec(name)
    origin = Path((spec and spec.origin) or "")
    folders = [sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs")]
    is_in_library = any(map(origin.is_relative_to, folders)) and "-packages" not in str(origin)
    return is_in_library or name in sys.builtin_module_names or name in ON_SOME_SYSTEMS
