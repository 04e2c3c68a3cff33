"""Finds which of SUPERCOP's functions a shared library exports."""

import ctypes
import re
from pathlib import Path

from elftools.elf.elffile import ELFFile

from cipherassay.errors import BadInput

_NAME = re.compile(r"crypto_(?:aead|auth|hash|onetimeauth|stream)(?:_\w+)?")
_MANGLED = re.compile(r"_Z\d+(crypto_[a-z_]+)P\w+")
_OTHER_ROLE = re.compile(
    r"_(verify|xor|xor_ic|init|update|final|keygen|primitive|(before|after)nm|[a-z]*bytes(_max)?)$"
)


def opened(file: Path) -> ctypes.CDLL:
    """Load a library, with its symbols kept apart from those of every other."""
    try:
        return ctypes.CDLL(str(file.resolve()), ctypes.RTLD_LOCAL)
    except OSError as error:
        raise BadInput(f"{file} cannot be loaded: {str(error).removeprefix(f'{file.resolve()}: ')}") from None


def entries(file: Path, *, mangled: bool = False) -> dict[str, tuple[str, ...]]:
    """Map each scheme's name to the symbols of its one or two functions. An AEAD is named without `_encrypt`.

    With `mangled`, C++ functions count even if they were not declared extern "C".
    """
    exported = _exported(file)
    symbols = {match[1]: name for name in exported if mangled and (match := _MANGLED.fullmatch(name))}
    symbols |= {name: name for name in exported if _NAME.fullmatch(name)}
    found: dict[str, tuple[str, ...]] = {}
    for name, symbol in sorted(symbols.items()):
        if operation(name) != "crypto_aead":
            if not _OTHER_ROLE.search(name):
                second = symbols.get(name + ("_xor" if operation(name) == "crypto_stream" else "_verify"))
                found[name] = (symbol, second) if second and operation(name) != "crypto_hash" else (symbol,)
        elif name.endswith("_encrypt") and (inverse := symbols.get(f"{name.removesuffix('_encrypt')}_decrypt")):
            found[name.removesuffix("_encrypt")] = (symbol, inverse)
    return found


def _exported(file: Path) -> list[str]:
    """List the symbols that a library exports."""
    opened(file)  # if this is no library for this machine, the dynamic loader says best why
    with file.open("rb") as stream:
        segments = ELFFile(stream).iter_segments("PT_DYNAMIC")
        return [each.name for segment in segments for each in segment.iter_symbols() if each["st_shndx"] != "SHN_UNDEF"]


def outermost(names: list[str]) -> list[str]:
    """Keep the names that do not extend another one. In SUPERCOP, a helper's name extends that of its function."""
    return [name for name in names if not any(name.startswith(f"{other}_") for other in names)]


def operation(name: str) -> str:
    """Name a symbol's operation, such as `crypto_auth` for `crypto_auth_mine_ref`."""
    return "_".join(name.split("_")[:2])
