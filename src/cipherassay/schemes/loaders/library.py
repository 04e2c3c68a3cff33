"""Schemes in shared libraries, behind the interfaces of SUPERCOP and NaCl:

    int crypto_auth(unsigned char *tag, const unsigned char *in, unsigned long long length, const unsigned char *k);
    int crypto_stream(unsigned char *out, unsigned long long length, const unsigned char *n, const unsigned char *k);

Their sizes are macros, which a compiled library no longer has, so they are given as parameters.
"""

import ctypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from cipherassay.errors import BadInput, unknown
from cipherassay.interface import Mac, Scheme, StreamCipher
from cipherassay.keyed import KeyedCipher
from cipherassay.schemes.prefix import KeptPrefix
from cipherassay.support.buffers import Data

LONGEST_STREAM = 1 << 30
"""`crypto_stream` cannot seek: an offset is reached by making everything before it, in memory."""

_LARGEST_SIZE = 1 << 12
_SLACK = 256  # bytes after every buffer, so that a size given wrongly is noticed instead of corrupting memory
_SYMBOL = re.compile(rb"crypto_(?:auth|stream)(?:_\w+)?(?=\0)")
_OTHER_ROLE = re.compile(
    r"_(verify|xor|xor_ic|init|update|final|keygen|primitive|(before|after)nm|[a-z]*bytes(_max)?)$"
)


def load(file: Path, symbol: str) -> type[Scheme]:
    """The class for one function of a library. Without a `symbol`, the library must offer just one."""
    if not file.is_file():
        raise BadInput(f"{file}: no such file")
    try:
        library = ctypes.CDLL(str(file.resolve()))
    except OSError as error:
        raise BadInput(f"{file} cannot be loaded: {str(error).removeprefix(f'{file.resolve()}: ')}") from None
    mentioned = {match.decode() for match in _SYMBOL.findall(file.read_bytes())}
    exported = sorted(name for name in mentioned if not _OTHER_ROLE.search(name) and hasattr(library, name))
    if not exported:
        raise BadInput(f'{file} exports neither crypto_auth nor crypto_stream; from C++, declare it extern "C"')
    if symbol and symbol not in exported:
        raise unknown(f"function in {file}:", symbol, exported)
    # SUPERCOP extends the name with the primitive's and the implementation's, and its helpers' names extend that.
    shortest = [name for name in exported if not any(name.startswith(f"{other}_") for other in exported)]
    if not symbol and len(shortest) > 1:
        raise BadInput(f"{file} exports {', '.join(shortest)}; name one, as in {file}:{shortest[0]}")
    function = library[symbol or shortest[0]]
    base = _Auth if (symbol or shortest[0]).startswith("crypto_auth") else _Stream
    name = f"{file.name}:{symbol}" if symbol else file.name
    return type(name, (base,), {"_function": staticmethod(function)})


class _Library(Scheme):
    _function: ClassVar[Callable[..., int]]
    _tried = False

    def _size(self, parameter: str, value: object, macro: str, least: int) -> int:
        if value is None:
            raise BadInput(f"{self.name} needs -p {parameter}=N, where N is the {macro} of its api.h")
        if not isinstance(value, int) or not least <= value <= _LARGEST_SIZE:
            raise BadInput(f"{self.name}: {parameter} must be {least} to {_LARGEST_SIZE} bytes, not {value!r}")
        return value

    def _call(self, size: int, *arguments: bytes | int) -> memoryview:
        """The function's `size` bytes of output. The first time, it also runs with other bytes around its buffers."""
        result = self._call_with(b"\0", size, arguments)
        if not self._tried:
            if self._call_with(b"\xff", size, arguments) != result:
                raise BadInput(f"{self.name} is not deterministic, or reads more or writes less than the sizes given")
            self._tried = True
        return result

    def _call_with(self, filler: bytes, size: int, arguments: tuple[bytes | int, ...]) -> memoryview:
        slack = filler * _SLACK
        out = bytearray(filler) * (size + _SLACK)
        passed = (ctypes.c_ulonglong(each) if isinstance(each, int) else each + slack for each in arguments)
        if status := type(self)._function(ctypes.byref(ctypes.c_char.from_buffer(out)), *passed):
            raise BadInput(f"{self.name} returned {status}, where 0 means success")
        if not out.endswith(slack):
            raise BadInput(f"{self.name} wrote past the end of its {size} bytes of output")
        return memoryview(out)[:size]


class _Auth(_Library, Mac):
    def __init__(self, key_size: int | None = None, tag_size: int | None = None, nonce_size: int = 0) -> None:
        self.key_size = self._size("key_size", key_size, "CRYPTO_KEYBYTES", 1)
        self.tag_size = self._size("tag_size", tag_size, "CRYPTO_BYTES", 1)
        if nonce_size:
            raise BadInput(f"{self.name}: crypto_auth takes no nonce")

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        message = bytes(message)
        return bytes(self._call(self.tag_size, message, len(message), self._checked(key, nonce)[0]))


class _Stream(_Library, StreamCipher):
    def __init__(self, key_size: int | None = None, nonce_size: int | None = None) -> None:
        self.key_size = self._size("key_size", key_size, "CRYPTO_KEYBYTES", 1)
        self.nonce_size = self._size("nonce_size", nonce_size, "CRYPTO_NONCEBYTES", 0)

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> Data:
        return self.prepare(key, nonce).keystream(length, offset)

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        checked_key, checked_nonce = self._checked(key, nonce)
        return KeptPrefix(lambda length: self._call(length, length, checked_nonce, checked_key), LONGEST_STREAM)
