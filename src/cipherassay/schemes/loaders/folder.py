"""Loads a folder of C, C++ or assembly with an api.h. It is built into the cache on first use."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Scheme
from cipherassay.schemes.loaders import build, compiled, compiler, layout
from cipherassay.schemes.loaders import symbols as exported
from cipherassay.schemes.loaders.build import Built, Macros
from cipherassay.schemes.loaders.layout import Implementation
from cipherassay.support import files


def is_folder(path: Path) -> bool:
    """Whether there is an api.h in `path`, or in an implementation below it."""
    exists = os.path.isdir(path)  # noqa: PTH112 (pathlib raises for a name that is too long)
    return exists and next(layout.walk(path), None) is not None


def load(path: Path, macros: Macros, function: str = "") -> type[Scheme]:
    """Make the class for a primitive's folder, or for one implementation in it. `function` chooses among several."""
    candidates = layout.candidates(path)
    library, name = built(path, macros).library, candidates[0].primitive.name or "scheme"
    entry = build.entry(library, candidates[0].operation)
    assert entry is not None
    if function:
        entries, chosen = exported.entries(library, mangled=True), function.removesuffix("_encrypt")
        if chosen not in entries:
            raise unknown(f"function in {path}:", function, entries)
        entry, name = (exported.operation(chosen), entries[chosen]), f"{name}:{function}"
    operation, symbols = entry
    cls = compiled.bind(name, compiled.KINDS[operation], operation, library, symbols)
    cls._leeway = 8  # the sizes are the authors' own, and some published designs read one word too many
    for attribute, size in cls.sizes.items():
        if (value := build.size(library, size.macro)) is None:
            raise BadInput(f"{name} is a {operation}, so its api.h must define {size.macro}")
        setattr(cls, attribute, size.checked(value, f"{name}: {size.macro}"))
    return cls


def built(path: Path, macros: Macros) -> Built:
    """Return the folder's build from the cache if none of its sources has changed, or else build it."""
    for name, value in macros.items():
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise BadInput(f"a folder's parameters are macros, which are written in capitals, unlike {name!r}")
        if not str(value).isprintable():
            raise BadInput(f"the value of {name} must be one line of text, not {value!r}")
    macros = {name: int(value) if isinstance(value, bool) else value for name, value in macros.items()}
    candidates = layout.candidates(path)
    record = files.cache("folders").resolve() / f"{_recipe(candidates, macros)}.json"
    if kept := _kept(record):
        return kept
    with files.making(record):
        return _kept(record) or _build(candidates, macros, record)


def _kept(record: Path) -> Built | None:
    """Return the build that a record of the cache describes, if it is still there and its sources are unchanged."""
    with contextlib.suppress(OSError, ValueError, KeyError):
        kept = json.loads(record.read_text())
        made = Built(Path(kept["library"]), frozenset(map(Path, kept["sources"])), kept["commands"])
        if made.library.is_file() and _hashes(made.sources) == kept["sources"]:
            return made
    return None


def _build(candidates: list[Implementation], macros: Macros, record: Path) -> Built:
    """Build in a new folder, since another process may still be running an older build."""
    place = Path(tempfile.mkdtemp(prefix=f"{record.stem}-", dir=record.parent))
    try:
        made = build.first(candidates, macros, place)
    except BaseException:
        shutil.rmtree(place, ignore_errors=True)
        raise
    for leftover in list(place.rglob("*.[od]")):
        leftover.unlink()
    kept = {"library": str(made.library), "sources": _hashes(made.sources), "commands": made.commands}
    files.write(record, json.dumps(kept))
    return made


def _recipe(candidates: list[Implementation], macros: Macros) -> str:
    """Return a build's key in the cache: a hash of its sources, macros, compiler and flags."""
    own = [file for each in candidates for file in each.files()]
    ours = [*build.supplied().iterdir(), Path(build.__file__), Path(compiler.__file__)]
    languages = sorted({False, *(file.suffix in layout.CXX for file in own)})
    settings = [sorted(macros.items()), os.environ.get("LDFLAGS"), *map(compiler.identity, languages)]
    return hashlib.sha256(ascii([_hashes([*own, *ours]), settings]).encode()).hexdigest()[:16]


def _hashes(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(paths)}
