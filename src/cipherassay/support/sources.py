"""Which source files a result depends on, so that a change re-runs just what it touches."""

import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from cipherassay.support.locations import PACKAGE, root

_IMPORT = re.compile(r"^\s*from ((?:analysis|cipherassay|kernels|reference)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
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


def of_scheme(spec: str, backend: str) -> set[Path]:
    """The files that decide what a scheme computes: the user's file, or a built-in scheme's modules and kernels."""
    from cipherassay.schemes import registry

    name, _ = registry.split_spec(spec)
    if file := registry.source_file(name):
        return {file}
    if (cls := registry.builtins().get(name.lower())) is None:
        return set()
    patterns = [
        pattern
        for place in {"cpu", backend}
        for pattern in (f"src/cipherassay/backends/{place}/{cls.family}.py", f"kernels/{place}/{cls.family}*")
    ]
    return _closure([*_module_file(cls.__module__), *matching(patterns)])


def _closure(start: Iterable[Path]) -> set[Path]:
    found, pending = set(), list(start)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending.extend(_uses(path))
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
