"""Adapts libraries that would fail on what the sandbox keeps shut, as a program imports them."""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any


class _WithoutProc(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["_HAS_PROCFS"] = False


class _Finder:
    """Has threadpoolctl, and so scikit-learn, ask the linker and not /proc for its libraries."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "threadpoolctl" else None
        if spec and spec.origin:
            spec.loader = _WithoutProc(name, spec.origin)
        return spec


def install() -> None:
    """Apply the changes to all later imports."""
    sys.meta_path.insert(0, _Finder())
