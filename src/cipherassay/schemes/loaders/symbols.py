"""Which of SUPERCOP's functions a shared library exports."""

import ctypes
import re
from pathlib import Path

from cipherassay.errors import BadInput

_NAME = re.compile(rb"crypto_(?:aead|auth|hash|onetimeauth|stream)(?:_\w+)?(?=\0)")
_MANGLED = re.compile(rb"_Z\d+(crypto_[a-z_]+)P\w+(?=\0)")
_OTHER_ROLE = re.compile(
    r"_(verify|xor|xor_ic|init|update|final|keygen|primitive|(before|after)nm|[a-z]*bytes(_max)?)$"
)


def opened(file: Path) -> ctypes.CDLL:
    """The library, with its symbols kept apart from those of every other."""
    try:
        return ctypes.CDLL(str(file.resolve()), ctypes.RTLD_LOCAL)
    except OSError as error:
        raise BadInput(f"{file} cannot be loaded: {str(error).removeprefix(f'{file.resolve()}: ')}") from None


def entries(file: Path, *, mangled: bool = False) -> dict[str, tuple[str, ...]]:
    """Each scheme's name, with its function's symbol. An AEAD has two, and is named without `_encrypt`.

    With `mangled`, C++ functions count even if they were not declared extern "C".
    """
    library, content = opened(file), file.read_bytes()
    symbols = {match[1].decode(): match[0].decode() for match in _MANGLED.finditer(content)} if mangled else {}
    symbols |= {name: name for name in map(bytes.decode, _NAME.findall(content)) if hasattr(library, name)}
    found: dict[str, tuple[str, ...]] = {}
    for name, symbol in sorted(symbols.items()):
        if operation(name) != "crypto_aead":
            if not _OTHER_ROLE.search(name):
                found[name] = (symbol,)
        elif name.endswith("_encrypt") and (inverse := symbols.get(f"{name.removesuffix('_encrypt')}_decrypt")):
            found[name.removesuffix("_encrypt")] = (symbol, inverse)
    return found


def outermost(names: list[str]) -> list[str]:
    """SUPERCOP extends a name with the primitive's and the implementation's, and its helpers' names extend that."""
    return [name for name in names if not any(name.startswith(f"{other}_") for other in names)]


def operation(name: str) -> str:
    """`crypto_auth` for `crypto_auth_mine_ref`."""
    return "_".join(name.split("_")[:2])
