"""Builds one implementation into a shared library, as SUPERCOP would."""

import contextlib
import ctypes
import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from cipherassay.errors import BadInput
from cipherassay.schemes.loaders import compiled, compiler, layout, symbols
from cipherassay.schemes.loaders.compiler import LinkError, Unit
from cipherassay.schemes.loaders.layout import Implementation
from cipherassay.support.locations import root

_MAIN = re.compile(r"\bmain\s*\([^;{)]*\)\s*\{")
_HARNESS = re.compile(r"genkat|^(try|measure)\b", re.IGNORECASE)
_PART = re.compile(r'#\s*include\s*["<](crypto_(?:aead|auth|core|hash|hashblocks|onetimeauth|stream))_(\w+)\.h[">]')
_SYSTEM_LIBRARIES = {"openssl/": "-lcrypto", "cryptopp/": "-lcryptopp", "gmp.h": "-lgmp", "sodium": "-lsodium"}

Macros = Mapping[str, int | str]


@dataclass(frozen=True)
class Built:
    library: Path
    sources: frozenset[Path]
    """The user's files that went into it."""
    commands: Sequence[Sequence[str]]
    """The commands that built it and its parts, in order."""


def supplied() -> Path:
    """The folder of the headers that stand in for those that SUPERCOP generates."""
    return root() / "kernels" / "supercop"


def size(library: Path, macro: str) -> int | None:
    """Return the value that api.h gave a macro such as CRYPTO_KEYBYTES, or None if it has no such macro."""
    function = getattr(symbols.opened(library), f"cipherassay_size_{macro.removeprefix('CRYPTO_')}", None)
    if not function:
        return None
    function.restype = ctypes.c_longlong
    return int(function())


def entry(library: Path, operation: str) -> tuple[str, tuple[str, ...]] | None:
    """Find a library's scheme, and return its operation and symbols. Of several, prefer this `operation`."""
    entries = symbols.entries(library, mangled=True)
    for wanted in sorted(compiled.KINDS, key=lambda kind: kind != operation):
        if names := [name for name in entries if symbols.operation(name) == wanted]:
            return wanted, entries[min(names, key=len)]
    return None


def first(candidates: Sequence[Implementation], macros: Macros, scratch: Path, within: Sequence[str] = ()) -> Built:
    """Build the first candidate that can be built. For a part of another primitive, `within` ends with its name."""
    errors = []
    for number, implementation in enumerate(candidates):
        (place := scratch / str(number)).mkdir(parents=True)
        try:
            return _Build(implementation, macros, place, within).run()
        except BadInput as error:
            errors.append(error)
    others = f" (none of its {len(candidates)} implementations builds)" if len(candidates) > 1 else ""
    raise BadInput(f"{candidates[0].primitive.name} {errors[0]}{others}")


class _Build:
    def __init__(self, implementation: Implementation, macros: Macros, scratch: Path, within: Sequence[str]) -> None:
        self.implementation, self.macros, self.scratch, self.within = implementation, macros, scratch, within
        self.cxx = bool(implementation.files(*layout.CXX))

    def run(self) -> Built:
        layout.check_links(file for file in self.implementation.folder.iterdir() if file.suffix in layout.SUFFIXES)
        if not (sources := self.implementation.files(*layout.C, *layout.CXX, *layout.ASSEMBLY)):
            raise BadInput(f"has no C, C++ or assembly source in {self.implementation.folder}")
        parts = self._parts()
        programs = [source for source in sources if _MAIN.search(layout.code(source))]
        units = self._translate([supplied() / "sizes.c", *(source for source in sources if source not in programs)])
        try:
            return self._link(units, parts)
        except LinkError:  # the scheme may share its file with a main function
            if not (needed := [program for program in programs if not _HARNESS.search(program.name)]):
                raise
        more = self._translate(needed)
        try:
            return self._link([*units, *more], parts)
        except BadInput:  # only one of the files with a main function may belong to the scheme
            for unit in more:
                with contextlib.suppress(BadInput):
                    return self._link([*units, unit], parts)
            raise

    def _parts(self) -> list[Built]:
        """Build the other primitives that it includes, as in crypto_core_salsa20.h, from the tree that it lies in."""
        parts, tree = [], self.implementation.tree
        for operation, primitive in sorted(set(_PART.findall(self.implementation.text))):
            name = f"{operation}_{primitive}"
            own = name in self.within or (self.implementation.folder / f"{name}.h").exists()
            if tree and not own and (folder := tree / operation / primitive).is_dir():
                try:
                    part = first(layout.candidates(folder), {}, self.scratch / name, [*self.within, name])
                except BadInput as error:
                    raise BadInput(f"needs {name}, but {error}") from None
                (self.scratch / f"{name}.h").write_text(_header(operation, name, part.library))
                parts.append(part)
        return parts

    def _flags(self) -> list[str]:
        folder, tree, operation = self.implementation.folder, self.implementation.tree, self.implementation.operation
        top = self.within[-1] if self.within else operation or "crypto"
        places = [folder, self.scratch, supplied(), *([tree / "include"] if tree else [])]
        defined: dict[str, int | str] = {"SUPERCOP": 1, "CRYPTO_ALIGN(n)": "__attribute__((aligned(n)))"}
        for prefix in ("", "_"):
            for scope in ("NAMESPACE", "SHARED_NAMESPACE"):
                defined[f"{prefix}CRYPTO_{scope}TOP"] = f"{prefix}{top}"
                defined[f"{prefix}CRYPTO_{scope}(name)"] = f"{prefix}{top}_##name"
        if self.within:  # a part's functions get its name
            functions = re.findall(rf"int {operation}(\w*)\(", (supplied() / f"{operation}.h").read_text())
            defined |= {f"{operation}{suffix}": f"{top}{suffix}" for suffix in functions}
        defined |= self.macros
        valgrind = shutil.which("valgrind")  # crypto_declassify.h needs its header, under whatever prefix
        fallback = [f"-idirafter{Path(valgrind).resolve().parents[1] / 'include'}"] if valgrind else []
        return [
            *(f"-I{place}" for place in places),
            *fallback,
            *(f"-D{name}={value}" for name, value in defined.items()),
        ]

    def _translate(self, sources: list[Path]) -> list[Unit]:
        flags, avx512 = self._flags(), bool(re.search(r"_mm512|AVX512|_ternarylogic", self.implementation.text))

        def translate(source: Path) -> Unit:
            cxx = self.cxx if source.parent == supplied() else source.suffix in layout.CXX
            unique = hashlib.sha256(bytes(source)).hexdigest()[:16]
            own = [*flags, f"-Dmain=unused_main_{unique}"]
            return compiler.translate(source, self.scratch / f"{unique}.o", own, cxx=cxx, avx512=avx512)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(translate, sources))

    def _link(self, units: list[Unit], parts: list[Built]) -> Built:
        included = {file for unit in units for file in unit.includes}
        units = [unit for unit in units if unit.source not in included]
        if error := next((unit.error for unit in units if unit.error), None):
            raise BadInput(f"does not compile: {error}")
        used = included | {unit.source for unit in units}
        sources = {file for file in used if file.parent not in (supplied(), self.scratch)}
        text = "\n".join(map(layout.code, sources))
        _check_macros(self.macros, text, units)
        system = [flag for header, flag in _SYSTEM_LIBRARIES.items() if re.search(rf'include\s*[<"]{header}', text)]
        library = self.scratch / f"{secrets.token_hex(8)}.so"  # the dynamic loader knows a library by its name
        inputs = [*(unit.object for unit in units), *(part.library for part in parts)]
        linking = compiler.link([*map(str, inputs), *system], library, cxx=self.cxx)
        if not self.within and not entry(library, self.implementation.operation):
            raise LinkError(f"defines none of {', '.join(compiled.KINDS)}; crypto_aead needs _encrypt and _decrypt")
        commands = [*(each for part in parts for each in part.commands), *(unit.command for unit in units), linking]
        return Built(library, frozenset(sources).union(*(part.sources for part in parts)), commands)


def _header(operation: str, name: str, library: Path) -> str:
    """Rewrite the operation's header for callers of the primitive `name`."""
    text = (supplied() / f"{operation}.h").read_text().replace('#include "api.h"', "").replace(operation, name)
    return re.sub(r"CRYPTO_\w+", lambda macro: str(size(library, macro[0]) or 0), text)


def _check_macros(macros: Macros, text: str, units: list[Unit]) -> None:
    """Refuse a macro that has no effect, since the full scheme would then be tested under a reduced one's name."""
    for name in macros:
        if not re.search(rf"\b{name}\b", text):
            optional = set(re.findall(r"#\s*ifndef\s+([A-Z]\w*)\s*#\s*define\s+\1[ \t]+\S", text))
            hint = f"; it has {', '.join(sorted(optional))}" if optional else ""
            raise BadInput(f"has no parameter {name}, since none of its sources mentions that macro{hint}")
        for unit in units:
            if again := re.search(
                rf"(?m)^(.+?:\d+)(:\d+)?: warning: [\"']{name}[\"'] (macro )?redefined", unit.messages
            ):
                raise BadInput(f"sets {name} itself, at {again[1]}; put #ifndef {name} and #endif around that line")
