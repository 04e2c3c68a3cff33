"""Finds implementations in SUPERCOP's and NIST's layout of folders: OPERATION/PRIMITIVE/IMPLEMENTATION/api.h."""

import functools
import os
import platform
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cipherassay.errors import BadInput

C, CXX, ASSEMBLY, HEADERS = (".c",), (".cc", ".cpp", ".cxx"), (".s", ".S"), (".h", ".hh", ".hpp", ".inc")
SUFFIXES = (*C, *CXX, *ASSEMBLY, *HEADERS)

_ALIASES = {"x86_64": "amd64"}
_DEEPEST = 5  # folders between the one that is named and an api.h
_OPERATION = re.compile(r"(crypto_(?:aead|auth|core|hashblocks|hash|onetimeauth|stream))(?:_hash)?")
_PORTABLE = re.compile(r"(ref|reference|portable|generic|src|opt|optimi[sz]ed)(\d.*|[_-].*)?")
_SPECIAL = re.compile(r"(avx|ss+e|neon|arm|aesni|amd64|x86|asm)(v?\d.*|[_-].*)?")
_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*"?)|/\*.*?(?:\*/|\Z)|//[^\n]*', re.DOTALL)


@dataclass(frozen=True)
class Implementation:
    """A folder with an api.h."""

    folder: Path

    @functools.cached_property
    def _home(self) -> Path | None:
        """The enclosing folder that is named after an operation, such as crypto_auth, if there is one."""
        return next((above for above in self.folder.parents if _OPERATION.fullmatch(above.name)), None)

    @property
    def operation(self) -> str:
        """The operation, such as `crypto_auth`, whose folder it lies in, or an empty string."""
        return _OPERATION.sub(r"\1", self._home.name) if self._home else ""

    @property
    def tree(self) -> Path | None:
        """The folder that holds the operations."""
        return self._home and self._home.parent

    @property
    def primitive(self) -> Path:
        """The folder that names the scheme."""
        folder = self.folder
        if self._home and folder.parent != self._home:
            return self._home / folder.relative_to(self._home).parts[0]
        if (
            (folder.parent / "ref/api.h").is_file()
            or _PORTABLE.fullmatch(folder.name)
            or _SPECIAL.fullmatch(folder.name)
        ):
            folder = folder.parent
        while folder.name in ("ref", "src") or _OPERATION.fullmatch(folder.name):
            folder = folder.parent
        return folder

    @property
    def runs_here(self) -> bool:
        """Whether this processor is among those in its file `architectures`, if it has one."""
        listing, machine = self.folder / "architectures", platform.machine()
        return not listing.is_file() or not {machine, _ALIASES.get(machine)}.isdisjoint(
            listing.read_text("latin-1").split()
        )

    def files(self, *suffixes: str) -> list[Path]:
        """List the folder's files with these suffixes, by default all its sources and headers."""
        wanted = suffixes or SUFFIXES
        return sorted(f for f in self.folder.iterdir() if f.suffix in wanted and f.name[0] != "." and f.is_file())

    @functools.cached_property
    def text(self) -> str:
        return "\n".join(map(code, self.files()))


def code(file: Path) -> str:
    """Read a source file without its comments."""
    return _COMMENT.sub(lambda match: match[1] or " ", file.read_text("latin-1"))


def walk(path: Path, depth: int = _DEEPEST) -> Iterator[Implementation]:
    """Yield the implementations in or below a folder."""
    if not os.access(path, os.R_OK | os.X_OK):
        return
    if (path / "api.h").is_file():
        yield Implementation(path)
    elif depth:
        for below in sorted(path.glob("[!.]*/")):
            yield from walk(below, depth - 1)


def candidates(path: Path) -> list[Implementation]:
    """List the implementations of the scheme at `path`, in the order to try. If there is a `ref`, list only that."""
    if path.is_file():
        raise BadInput(f"{path} is a file; name a built-in scheme, a folder of C, FILE.py:CLASS or a shared library")
    if not path.is_dir():
        raise BadInput(f"{path}: no such folder")
    top = path.resolve()
    if not (found := list(walk(top))):
        check_links([top / "api.h", *(folder / "api.h" for folder in top.glob("*/"))], f"{path} ")
        raise BadInput(f"{path} has no api.h, which must give the scheme's sizes")
    primitives = sorted({each.primitive for each in found})
    if len(primitives) > 1 and top not in primitives:
        example = path / primitives[0].relative_to(top) if primitives[0].is_relative_to(top) else found[0].folder
        raise BadInput(f"{path} holds {len(primitives)} schemes; name one, as in {example}")
    return [each for each in found if each.folder.name == "ref"] or sorted(found, key=_specialised)


def others(path: Path) -> list[Implementation]:
    """List the implementations to compare with the one that `path` gives, portable ones first.

    For a primitive, those are all others for this processor. For an implementation, it is the primitive's usual one.
    """
    own = candidates(path)[0]
    if own.folder == own.primitive:
        return []
    found = sorted((each for each in walk(own.primitive) if each.primitive == own.primitive), key=_specialised)
    if own.folder == path.resolve():
        found = ([each for each in found if each.folder.name == "ref"] or found)[:1]
    return [each for each in found if each != own and each.runs_here]


def check_links(files: Iterable[Path], subject: str = "") -> None:
    """Refuse a broken link. SUPERCOP's folders share files through links, which break when one is copied alone."""
    if link := next((file for file in files if file.is_symlink() and not file.exists()), None):
        raise BadInput(f"{subject}lacks {link.name}, a link to {link.readlink()}; copy the folder with `cp -rL`")


def _specialised(implementation: Implementation) -> tuple[bool, bool]:
    folder = implementation.folder
    for_one_processor = (
        (folder / "architectures").exists()
        or bool(implementation.files(*ASSEMBLY))
        or bool(re.search(r"intrin\.h|arm_neon\.h|\b(__)?asm(__)?\b", implementation.text))
    )
    return for_one_processor, not _PORTABLE.fullmatch(folder.name)
