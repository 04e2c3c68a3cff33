"""Schemes in Python files, each with helper modules of its own."""

import contextlib
import functools
import importlib
import inspect
import modulefinder
import os
import site
import sys
import sysconfig
import types
import zlib
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Scheme
from cipherassay.support.locations import PACKAGE, root

_INSTALLED: tuple[str | Path, ...] = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    PACKAGE,
)
_active: list["Neighbourhood"] = []


@functools.cache
def is_users(file: Path) -> bool:
    """Whether a file is neither Python's, nor an installed package's, nor the system's."""
    foreign = (*_INSTALLED, "/proc", "/sys", "/dev", "/etc")
    return not (file.name.startswith("<") or any(map(file.absolute().is_relative_to, foreign)))


class Neighbourhood:
    """A file's view of Python's imports. Inside `with`, its folder comes first and its own modules are in place.

    Outside, they are put away. So two files that both say `import helper` each get their own.
    """

    def __init__(self, file: Path) -> None:
        self._file = file.resolve()
        self._path = [str(self._file.parent)]
        self._names = {entry.stem for entry in self._file.parent.iterdir()}
        self._modules: dict[str, types.ModuleType] = {}
        self._saved: list[tuple[list[str], dict[str, types.ModuleType], dict[str, types.ModuleType], bool]] = []
        self.opened = {self._file}
        """The user's files that were read inside: modules, tables and libraries."""

    def __enter__(self) -> None:
        namesakes = {name for name in self._names & sys.modules.keys() if _may_be_hidden(sys.modules[name])}
        names = [name for name in sys.modules if name.partition(".")[0] in namesakes] if namesakes else []
        hidden = {name: sys.modules.pop(name) for name in names}
        self._saved.append((sys.path[:], sys.modules.copy(), hidden, sys.dont_write_bytecode))
        sys.path[:0] = self._path
        sys.modules.update(self._modules)
        sys.dont_write_bytecode = True  # a cached file hides an edit that is made within the same second
        _active.append(self)

    def __exit__(self, *_: object) -> None:
        _active.pop()
        path, modules, hidden, sys.dont_write_bytecode = self._saved.pop()
        self._path, sys.path[:] = [entry for entry in sys.path if entry not in path] or self._path, path
        if len(sys.modules) != len(modules) + len(self._modules):
            new = sys.modules.keys() - modules.keys()
            self._modules |= {name: sys.modules[name] for name in new if self._owns(name.partition(".")[0])}
        for name in self._modules.keys() - modules.keys():
            sys.modules.pop(name, None)
        sys.modules.update(hidden)

    def sources(self) -> set[Path]:
        """What was read, and what `import` statements that have not yet run would read."""
        finder = modulefinder.ModuleFinder(self._path)
        with contextlib.suppress(SyntaxError, AttributeError, OSError):  # it fails on a package without __init__.py
            finder.run_script(str(self._file))
        modules = (*finder.modules.values(), *self._modules.values())
        files = {Path(file) for module in modules if (file := getattr(module, "__file__", None))}
        files |= {Path(source_from_cache(file)) if file.parent.name == "__pycache__" else file for file in self.opened}
        return {file.resolve() for file in files if file.is_file()}

    def _owns(self, package: str) -> bool:
        """Whether a top-level module was found through this file's folder, or through one that the file added."""
        place = _place(sys.modules.get(package))
        return (
            place is not None
            and is_users(place)
            and any(Path(entry).absolute() == place.parent for entry in self._path)
        )

    def load(self, name: str) -> Any:
        """The scheme's class, or an instance of it, that the file calls `name`. Call it inside `with`."""
        importlib.invalidate_caches()
        module = types.ModuleType(f"cipherassay_user_{zlib.crc32(os.fsencode(self._file)):x}")
        module.__file__ = str(self._file)
        sys.modules[module.__name__] = module
        exec(compile(self._file.read_bytes(), self._file, "exec"), vars(module))
        schemes = {key: value for key, value in vars(module).items() if _is_scheme(value)}
        if name in schemes:
            return schemes[name]
        if hasattr(module, name):
            raise BadInput(f"{name} in {self._file.name} must be a subclass of a kind, such as cipherassay.Mac")
        raise unknown(f"class in {self._file.name}:", name, schemes)


def _is_scheme(value: object) -> bool:
    if inspect.isclass(value):
        return issubclass(value, Scheme) and not value.__module__.startswith("cipherassay.")
    return isinstance(value, Scheme)


def _place(module: types.ModuleType | None) -> Path | None:
    """A module's file, or a package's folder."""
    place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
    return Path(place).absolute() if place else None


def _may_be_hidden(module: types.ModuleType) -> bool:
    """Another file's helper, or one of the workflow's packages: a user's helper may well be called `reference`."""
    place = _place(module)
    return place is not None and not place.stem.startswith("__") and (is_users(place) or place.parent == root())


def _note_opened(event: str, arguments: tuple[Any, ...]) -> None:
    if not _active or event not in ("open", "ctypes.dlopen") or not isinstance(arguments[0], str | os.PathLike):
        return
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if not writes and is_users(file := Path(arguments[0]).absolute()):
        _active[-1].opened.add(file)


sys.addaudithook(_note_opened)
