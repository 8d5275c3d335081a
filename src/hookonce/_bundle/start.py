"""How a bundle starts. Its text is copied to the top of each one."""

import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

# For each module: whether it is a package, and its source.
MODULES: "dict[str, tuple[bool, str]]" = {}


class BundledLoader(SourceFileLoader):
    """Loads from MODULES. As for any module, the bytecode is cached in __pycache__ where that can be written."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in MODULES:
            return None
        return ModuleSpec(name, cls(name, f"{__file__}.{name}.py"), is_package=MODULES[name][0])

    def path_stats(self, path: str) -> "dict[str, float]":
        # The cache records the size of the module's own source, and is used only if that agrees.
        return {**super().path_stats(__file__), "size": len(self.get_data(path))}

    def get_data(self, path: str) -> bytes:
        return MODULES[self.name][1].encode() if path == self.path else super().get_data(path)


def start() -> None:
    sys.meta_path.insert(0, BundledLoader)
    hook = type(sys)("__main__")
    hook.__file__ = __file__
    code = BundledLoader("__main__", f"{__file__}.hook.py").get_code("__main__")
    assert code is not None
    sys.modules["__main__"] = hook
    exec(code, vars(hook))
