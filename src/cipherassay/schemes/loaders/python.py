"""Loads schemes from Python files, and keeps each file's helper modules apart from the others'."""

import contextlib
import functools
import importlib
import importlib.util
import inspect
import os
import sys
import sysconfig
import types
import zlib
from collections.abc import Iterable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import cloudpickle

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Scheme
from cipherassay.support import sources
from cipherassay.support.locations import PACKAGE, root

_NOT_USERS = (sysconfig.get_path("stdlib"), str(PACKAGE), "/proc", "/sys", "/dev", "/etc", "/usr/share/zoneinfo")
_active: list["Neighbourhood"] = []


@functools.cache
def is_users(file: Path) -> bool:
    """Whether a file is neither Python's, nor an installed package's, nor the system's."""
    if file.name.startswith("<") or {"site-packages", "dist-packages"}.intersection(file.parts):
        return False
    return not any(map(file.absolute().is_relative_to, _NOT_USERS))


class _Loader(SourceFileLoader):
    """Loads a scheme's file from its source, since cached bytecode hides an edit that is made within a second."""

    def get_code(self, fullname: str) -> types.CodeType:
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class Neighbourhood:
    """Keeps one user's file's imports apart. Inside `with`, its folder leads `sys.path` and its modules are loaded.

    Outside, they are removed from `sys.modules`. So two files that both `import helper` each get their own.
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
        sys.dont_write_bytecode = True  # for the neighbours, for the reason that `_Loader` gives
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
        """Return the user's files that were read, and those that an `import` which has not yet run would read."""
        found = sources.closure([self._file], self._imported_by)
        found |= {Path(name) for module in self._modules.values() if (name := getattr(module, "__file__", None))}
        for file in self.opened:
            if file.parent.name != "__pycache__":  # which Numba's cache shares with Python's
                found.add(file)
            elif file.suffix == ".pyc":
                found.add(file.parents[1] / f"{file.name.partition('.')[0]}.py")
        return {file.resolve() for file in found if file.is_file()}

    def _imported_by(self, file: Path) -> Iterator[Path]:
        """Yield the user's modules that a file imports, with the packages that they lie in."""
        with contextlib.suppress(SyntaxError, ValueError, OSError):  # loading the file will report it
            for name in sources.imports(file.read_bytes()):
                parts, level = name.lstrip(".").split("."), len(name) - len(name.lstrip("."))
                for folder in file.parents[level - 1 : level] if level else map(Path, self._path):
                    for length in range(1, len(parts) + 1):
                        yield from sources.module_files(folder, parts[:length])

    def _owns(self, package: str) -> bool:
        """Whether a top-level module was found through this file's folder, or through one that the file added."""
        place = _place(sys.modules.get(package))
        return (
            place is not None
            and is_users(place)
            and any(Path(entry).absolute() == place.parent for entry in self._path)
        )

    def module(self) -> types.ModuleType:
        """Run the file as a module. Call this inside `with`.

        It gets the name under which Python would import it, so that pickle and Numba's cache find its functions.
        """
        importlib.invalidate_caches()
        name = self._file.stem
        if "." in name or name.startswith("__") or name in sys.stdlib_module_names or name in sys.modules:
            name = f"cipherassay_user_{zlib.crc32(os.fsencode(self._file)):x}"
        spec = importlib.util.spec_from_file_location(name, self._file, loader=_Loader(name, str(self._file)))
        assert spec and spec.loader
        self._main = sys.modules[name] = self._modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self._main)
        return self._main

    def publish(self) -> None:
        """Make the file and its neighbours importable outside `with`, for a caller who runs the scheme directly."""
        if (folder := str(self._file.parent)) not in sys.path:
            sys.path.append(folder)
        name = self._main.__name__
        if name not in sys.modules or isinstance(sys.modules[name].__loader__, _Loader):
            sys.modules[name] = self._main
            cloudpickle.register_pickle_by_value(self._main)  # a worker might import another file of this name

    def load(self, name: str) -> Any:
        """Run the file, and return the scheme's class or instance that it calls `name`. Call this inside `with`."""
        module = self.module()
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
    """Return a module's file, or a package's folder."""
    place = next(iter(getattr(module, "__path__", ())), None) or getattr(module, "__file__", None)
    return Path(place).absolute() if place else None


def _may_be_hidden(module: types.ModuleType) -> bool:
    """Whether a user's module may replace this one: another file's helper, or one of ours such as `reference`."""
    place = _place(module)
    return place is not None and not place.stem.startswith("__") and (is_users(place) or place.parent == root())


def note_sources(files: Iterable[Path]) -> None:
    """Count files that another program reads among the sources of the scheme that is being loaded or called."""
    if _active:
        _active[-1].opened.update(files)


def _note_opened(event: str, arguments: tuple[Any, ...]) -> None:
    if not _active or event not in ("open", "ctypes.dlopen") or not isinstance(arguments[0], str | os.PathLike):
        return
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if not writes and is_users(file := Path(arguments[0]).absolute()):
        _active[-1].opened.add(file)


sys.addaudithook(_note_opened)
