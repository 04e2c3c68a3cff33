"""Finds the source files that a result depends on, so that a change re-runs just what it touches."""

import ast
import functools
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cipherassay.support.locations import PACKAGE, root

_OWN_IMPORT = re.compile(
    r"^ *(from (?:analysis|cipherassay|kernels|reference)[\w.]* import (?:\([^)]*\)|.*))", re.MULTILINE
)
_TABLE = PACKAGE / "schemes" / "builtin" / "__init__.py"  # it imports every scheme, but a result needs only its own
_INCLUDE = re.compile(r'^\s*#\s*include "(.+)"', re.MULTILINE)


def digest(paths: Iterable[Path]) -> str:
    """Return a short hash of the files' names and contents, which does not depend on where they are installed."""
    hashes = sorted(path.name.encode(errors="replace") + _hash(path) for path in set(paths))
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:16]


def matching(patterns: Iterable[str]) -> set[Path]:
    """Find the files that match glob patterns, which are written as in a checkout."""
    found: set[Path] = set()
    for pattern in patterns:
        inside = pattern.removeprefix("src/cipherassay/")
        found.update(root().glob(pattern) if inside == pattern else PACKAGE.glob(inside))
    return {path for path in found if path.is_file() and "__pycache__" not in path.parts}


def of_module(module: str) -> set[Path]:
    """Return a module's file, with every file of the project that it imports, directly or not."""
    return closure(_module_file(module), _uses)


def of_scheme(module: str, engines: Iterable[str]) -> set[Path]:
    """List a built-in scheme's sources: the table, its base class's module, its engines, and their kernels."""
    kernels = matching("kernels/{}/{}*".format(*engine.split(".")[-2:]) for engine in engines)
    return closure([_TABLE, *(file for name in (module, *engines) for file in _module_file(name)), *kernels], _uses)


def imports(source: str | bytes) -> Iterator[str]:
    """Yield the dotted names that Python code imports: `a.b` for `import a.b` and for `from a import b`.

    A relative import keeps its leading dots.
    """
    for node in _statements(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (package + alias.name for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a tree, but not its expressions, which hold no import and most of its nodes."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr | ast.arguments):
            yield child
            yield from _statements(child)


def module_files(folder: Path, parts: Iterable[str]) -> list[Path]:
    """List the file below `folder`, if there is one, of the module or package whose name has these parts."""
    base = folder.joinpath(*parts)
    return [file for file in (Path(f"{base}.py"), base / "__init__.py") if file.is_file()]


def closure(start: Iterable[Path], uses: Callable[[Path], Iterable[Path]]) -> set[Path]:
    """Return these files, and all that they use directly or indirectly."""
    found, pending = set(), list(start)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending.extend(uses(path))
    return found


def includes(file: Path) -> list[Path]:
    """List the headers that a C++ or CUDA source includes in quotation marks."""
    return [(file.parent / name).resolve() for name in _INCLUDE.findall(file.read_text(encoding="utf-8"))]


@functools.cache
def _uses(path: Path) -> list[Path]:
    """List the project's files that a source includes or imports directly."""
    if path.suffix != ".py":
        return [file for header in includes(path) for file in (header, header.with_suffix(".cpp")) if file.is_file()]
    statements = _OWN_IMPORT.findall(path.read_text(encoding="utf-8"))  # parsing whole files would take half a second
    names = imports("\n".join(statements)) if path != _TABLE else ()
    return [file for name in names for file in _module_file(name) or _module_file(name.rpartition(".")[0])]


@functools.cache
def _module_file(module: str) -> list[Path]:
    return module_files(PACKAGE.parent if module.startswith("cipherassay") else root(), module.split("."))


def _hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
