"""Which source files a result depends on, so that a change re-runs just what it touches."""

import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from cipherassay.support.locations import PACKAGE, root

_IMPORT = re.compile(r"^\s*from ((?:analysis|cipherassay|kernels|reference)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_TABLE = PACKAGE / "schemes" / "builtin" / "__init__.py"  # it imports every scheme, but a result needs only its own
_INCLUDE = re.compile(r'^\s*#\s*include "(.+)"', re.MULTILINE)


def digest(paths: Iterable[Path]) -> str:
    """A short hash of the files' names and contents, which does not depend on where they are installed."""
    hashes = sorted(path.name.encode(errors="replace") + _hash(path) for path in set(paths))
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def matching(patterns: Iterable[str]) -> set[Path]:
    """The files that match glob patterns, written as in a checkout."""
    found: set[Path] = set()
    for pattern in patterns:
        inside = pattern.removeprefix("src/cipherassay/")
        found.update(root().glob(pattern) if inside == pattern else PACKAGE.glob(inside))
    return {path for path in found if path.is_file() and "__pycache__" not in path.parts}


def of_module(module: str) -> set[Path]:
    """A module's file, with everything of the project's that it imports."""
    return _closure(_module_file(module))


def of_scheme(module: str, engines: Iterable[str]) -> set[Path]:
    """A built-in scheme's module, the modules of its engines, and the kernels whose names start as theirs do."""
    kernels = matching("kernels/{}/{}*".format(*engine.split(".")[-2:]) for engine in engines)
    return _closure([*(file for name in (module, *engines) for file in _module_file(name)), *kernels])


def _closure(start: Iterable[Path]) -> set[Path]:
    found, pending = set(), list(start)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending.extend(_uses(path) if path != _TABLE else ())
    return found


@functools.cache
def _uses(path: Path) -> list[Path]:
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        headers = [(path.parent / name).resolve() for name in _INCLUDE.findall(text)]
        return [file for header in headers for file in (header, header.with_suffix(".cpp")) if file.is_file()]
    return [
        file
        for package, names in _IMPORT.findall(text)
        for name in re.findall(r"(?<!as )\b\w+", names)
        for file in _module_file(f"{package}.{name}") or _module_file(package)
    ]


@functools.cache
def _module_file(module: str) -> list[Path]:
    base = (PACKAGE.parent if module.startswith("cipherassay") else root()).joinpath(*module.split("."))
    return [file for file in (base.with_suffix(".py"), base / "__init__.py") if file.is_file()]


def _hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
