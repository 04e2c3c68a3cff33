"""Makes schemes of compiled functions with SUPERCOP's signatures. Every call runs in the native loop."""

import ctypes
import hashlib
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay import _native
from cipherassay.errors import BadInput, InvalidTag
from cipherassay.interface import Aead, Hash, Mac, Scheme, StreamCipher, _PlainAead, _PlainMac, batch
from cipherassay.keyed import KeyedAead, KeyedCipher, KeyedMac, check_span
from cipherassay.schemes.loaders import pulse
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeRefused
from cipherassay.schemes.prefix import LONGEST_STREAM, KeptPrefix
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

_LARGEST_SIZE = 1 << 12  # of a key, a nonce, a tag or a digest
_LONG = 1 << 16  # a single result of more bytes is written in place
_SECOND = ("decrypt", "verify", "xor")  # the signatures of a scheme's second function

_Column: TypeAlias = ByteArray | tuple[bytes, ...]


class _Inputs(NamedTuple):
    keys: _Column | None = None
    nonces: _Column | None = None
    messages: _Column | None = None
    associated: _Column | None = None


class Size(NamedTuple):
    """The macro in api.h that gives a size, and the range that the size may have."""

    macro: str
    least: int
    most: int = _LARGEST_SIZE

    def checked(self, value: object, what: str) -> int:
        if not isinstance(value, int) or not self.least <= value <= self.most:
            raise BadInput(f"{what} must be {self.least} to {self.most} bytes, not {value!r}")
        return value


class Compiled(Scheme):
    """A scheme in a shared library. A loader makes a subclass that names its functions, and sets the sizes."""

    sizes: ClassVar[dict[str, Size]]
    library: ClassVar[Path]
    symbols: ClassVar[tuple[str, ...]]
    """The entry point in `library`, and after it any function that decrypts, verifies or XORs."""
    operation: ClassVar[str]
    """SUPERCOP's name for the signature, such as `crypto_auth`."""

    _methods: ClassVar[tuple[str, ...]]
    """The name that the native loop and a `Call` use for each of the `symbols`."""
    _addresses: ClassVar[tuple[int, ...]]
    _leeway: ClassVar[int] = 0
    """How many bytes past its key or nonce the function may read, with a warning in place of an error."""
    _tried = False

    def time_calls(self, key: bytes, nonce: bytes, message: bytes, count: int) -> float:
        """Time `count` calls, with their buffers already in place, and return the seconds."""
        width = 2 * len(message) + _LARGEST_SIZE  # room for any output
        return _native.time_calls(self.operation, self._addresses[0], key, nonce, message, width, count)

    def _exactly(self, method: str, *arguments: Any) -> bytes:
        """Make one call as SUPERCOP would: whatever the input's length, and with no scratch space after the output."""
        key, nonce, data, *more = (b"", b"", *arguments) if method == "digest" else arguments
        if method == "keystream":
            inputs, width = self._inputs((key,), (nonce,)), int(data)
        else:
            inputs = self._inputs((key,), (nonce,), *((each,) for each in (data, *more)))
            width = len(data) if method in _SECOND else self._room(len(data))
        results, lengths = self._run(method, inputs, 1, width, strict=True)
        if method in ("verify", "decrypt") and lengths[0] < 0:
            raise InvalidTag("the tag does not match")
        return results[0, : lengths[0] if method in ("encrypt", "decrypt", "verify") else width].tobytes()

    def _room(self, size: int) -> int:
        """Return how many bytes the first function may write for a message of `size` bytes."""
        raise NotImplementedError

    def _inputs(self, keys: Rows, nonces: Rows, *others: Rows) -> _Inputs:
        batch(keys, nonces, *others)
        key_rows, nonce_rows = _column(keys, "the key"), _column(nonces, "the nonce")
        for key_size in _lengths(key_rows):
            for nonce_size in _lengths(nonce_rows):
                if (key_size, nonce_size) != (self.key_size, self.nonce_size):
                    self._checked(bytes(key_size), bytes(nonce_size))
        return _Inputs(key_rows, nonce_rows, *map(_column, others))

    def _call(self, signature: str, inputs: _Inputs, count: int, width: int) -> tuple[ByteArray, NDArray[np.int64]]:
        """Make `count` calls. Return a row of `width` bytes for each, and for an AEAD how many of them it used."""
        if count and width and not self._tried and signature not in _SECOND:
            first = _Inputs(*(None if column is None else column[:1] for column in inputs))
            self._try_sizes(signature, first, min(width, _LONG) if signature == "keystream" else width)
            self._tried = True
        return self._run(signature, inputs, count, width, in_place=count == 1 and width > _LONG)

    def _try_sizes(self, signature: str, inputs: _Inputs, width: int) -> None:
        """Refuse a function whose result depends on the bytes around its buffers. One that only reads them is fine."""
        plain, _ = self._run(signature, inputs, 1, width)
        if np.array_equal(plain, self._run(signature, inputs, 1, width, filler=0xFF)[0]):
            return
        key, nonce = (rows if rows is None else (bytes(rows[0]) + bytes(self._leeway),) for rows in inputs[:2])
        if not np.array_equal(plain, self._run(signature, _Inputs(key, nonce, *inputs[2:]), 1, width, filler=0xFF)[0]):
            raise BadInput(f"{self.name} is not deterministic, or reads more or writes less than the sizes given")
        type(self).warning = f"{self.name} depends on bytes past the end of its key or nonce, which are zeros here."

    def _run(
        self,
        signature: str,
        inputs: _Inputs,
        count: int,
        width: int,
        *,
        in_place: bool = False,
        filler: int = 0,
        strict: bool = False,
    ) -> tuple[ByteArray, NDArray[np.int64]]:
        results = np.empty((count, width + _native.CALL_SLACK if in_place else width), np.uint8)
        lengths = np.empty(count, np.int64)
        address, traced = self._addresses[self._methods.index(signature)], pulse.current
        if traced.tracing:
            traced.note((signature, _arguments(signature, inputs, width), True))
        settings = filler, strict, traced.row_address
        if fault := _native.call_many(signature, address, *inputs, width, results, lengths, *settings):
            if fault.startswith("returned"):  # it has refused the input, as a Python scheme does by raising
                size = width if inputs.messages is None else max(_lengths(inputs.messages))
                raise SchemeRefused(f"{self.name} {fault}, in a call for {size:,} bytes")
            raise SchemeFault(f"{self.name} {fault}")
        traced.note(None)
        return results[:, :width], lengths


class CompiledHash(Compiled, Hash):
    sizes: ClassVar = {"digest_size": Size("CRYPTO_BYTES", 1)}
    _methods = ("digest",)

    def _room(self, size: int) -> int:
        return self.digest_size

    def digest(self, data: bytes) -> bytes:
        return self.digest_many((data,)).tobytes()

    def digest_many(self, rows: Rows) -> ByteArray:
        return self._call("digest", _Inputs(messages=_column(rows)), len(rows), self.digest_size)[0]


class CompiledMac(Compiled, Mac):
    sizes: ClassVar = {"key_size": Size("CRYPTO_KEYBYTES", 1), "tag_size": Size("CRYPTO_BYTES", 1)}
    _methods = ("tag", "verify")

    def _room(self, size: int) -> int:
        return self.tag_size

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return self.tag_many((key,), (nonce,), (message,)).tobytes()

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        return self._call("tag", self._inputs(keys, nonces, messages), len(keys), self.tag_size)[0]

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        return _KeyedMac(self, *self._checked(key, nonce))

    def _verify_many(self, keys: Rows, nonces: Rows, messages: Rows, tags: ByteArray) -> NDArray[np.bool_]:
        """Say which tags the scheme's own function accepts. It is told no length, so it is given only whole tags."""
        if tags.shape[1] != self.tag_size:
            return np.zeros(len(keys), np.bool_)
        return self._call("verify", self._inputs(keys, nonces, messages, tags), len(keys), 0)[1] >= 0


class _KeyedMac(_PlainMac):
    def tag_many(self, messages: Rows) -> ByteArray:
        keys = np.broadcast_to(buffers.view(self._key), (len(messages), len(self._key)))
        return np.asarray(self._scheme.tag_many(keys, keys[:, :0], messages))


class CompiledStream(Compiled, StreamCipher):
    sizes: ClassVar = {"key_size": Size("CRYPTO_KEYBYTES", 1), "nonce_size": Size("CRYPTO_NONCEBYTES", 0)}
    seeks, _methods = False, ("keystream", "xor")

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> Data:
        return self.prepare(key, nonce).keystream(length, offset)

    def keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        check_span(length, 0, LONGEST_STREAM)
        return self._call("keystream", self._inputs(keys, nonces), len(keys), length)[0]

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        key, nonce = self._checked(key, nonce)
        return KeptPrefix(lambda length: self.keystream_many((key,), (nonce,), length), LONGEST_STREAM)

    def _xor_many(self, keys: Rows, nonces: Rows, data: ByteArray) -> ByteArray:
        return self._call("xor", self._inputs(keys, nonces, data), len(keys), data.shape[1])[0]


class CompiledAead(Compiled, Aead):
    """An AEAD in C. CRYPTO_ABYTES is only a bound, so `tag_size` is what the empty message gains."""

    sizes: ClassVar = {
        "key_size": Size("CRYPTO_KEYBYTES", 1),
        "nonce_size": Size("CRYPTO_NPUBBYTES", 0),
        "tag_size": Size("CRYPTO_ABYTES", 0, 1 << 30),
    }
    _methods = ("encrypt", "decrypt")

    def __init__(self) -> None:
        self._most_added = self.tag_size
        self._output_sizes: dict[int, int] = {}
        self.tag_size = self._output_size(0)

    def _room(self, size: int) -> int:
        return size + min(self._most_added, size + _LARGEST_SIZE)

    def encrypt(self, key: bytes, nonce: bytes, data: Data, associated: Data = b"") -> bytes:  # type: ignore[override, unused-ignore]
        return self._encrypt_many((key,), (nonce,), (data,), (associated,)).tobytes()

    def decrypt(self, key: bytes, nonce: bytes, data: Data, associated: Data = b"") -> bytes:  # type: ignore[override, unused-ignore]
        plaintexts, accepted = self._decrypt_many((key,), (nonce,), (data,), (associated,))
        if not accepted[0]:
            raise InvalidTag("the tag does not match")
        return plaintexts.tobytes()

    def prepare(self, key: Data, nonce: Data) -> KeyedAead:
        return _KeyedAead(self, *self._checked(key, nonce))

    def _output_size(self, size: int) -> int:
        """Find the output's length for a message of `size` bytes. Some designs pad, so that takes a call."""
        if size not in self._output_sizes:
            arbitrary = hashlib.shake_128().digest  # some designs refuse a key of zeros
            output = self.encrypt(arbitrary(self.key_size), arbitrary(self.nonce_size), bytes(size))
            self._output_sizes[size] = len(output)
        return self._output_sizes[size]

    def _encrypt_many(self, keys: Rows, nonces: Rows, messages: Rows, associated: Rows) -> ByteArray:
        inputs = self._inputs(keys, nonces, messages, associated)
        width = self._room(_width(inputs.messages))
        outputs, lengths = self._call("encrypt", inputs, len(keys), width)
        if (used := lengths.min(initial=width)) < lengths.max(initial=0):
            raise BadInput(f"{self.name} gives outputs of different lengths for plaintexts of one length")
        return np.ascontiguousarray(outputs[:, :used])

    def _decrypt_many(
        self, keys: Rows, nonces: Rows, outputs: Rows, associated: Rows
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        """Decrypt a batch. Return the plaintexts, with zeros for rejected outputs, and which outputs were accepted."""
        inputs = self._inputs(keys, nonces, outputs, associated)
        count, width = len(keys), _width(inputs.messages)
        if width < self.tag_size:  # much reference code would subtract the tag's length without looking
            return np.empty((count, 0), np.uint8), np.zeros(count, np.bool_)
        plaintexts, lengths = self._call("decrypt", inputs, count, width)
        used = lengths.max(initial=0 if (lengths >= 0).any() else width - self.tag_size)
        return np.ascontiguousarray(plaintexts[:, :used]), lengths >= 0


class _KeyedAead(_PlainAead):
    def _convert(self, method: str, data: Data, *more: object, growth: int = 0, out: Data | None = None) -> Data:
        """Call the scheme, without a check of the result's length, since it may pad."""
        result: bytes = getattr(self._scheme, method)(self._key, self._nonce, data, *more)
        if out is not None:
            buffers.output(out, len(result))[:] = buffers.view(result)
        return result if out is None else out


KINDS: dict[str, type[Compiled]] = {
    "crypto_aead": CompiledAead,
    "crypto_auth": CompiledMac,
    "crypto_onetimeauth": CompiledMac,
    "crypto_stream": CompiledStream,
    "crypto_hash": CompiledHash,
}
"""The operations that load. Where a folder defines several, the first is the scheme and the others are its parts."""


def bind(name: str, base: type[Compiled], operation: str, library: Path, symbols: tuple[str, ...]) -> type[Compiled]:
    """Make a subclass of `base` that calls `symbols`. A library is never unloaded, so their addresses stay good."""
    loaded = ctypes.CDLL(str(library))
    addresses = tuple(ctypes.cast(loaded[symbol], ctypes.c_void_p).value for symbol in symbols)
    members = {"library": library, "symbols": symbols, "operation": operation, "_addresses": addresses}
    return type(name, (base,), {**members, "one_time": operation == "crypto_onetimeauth", "__module__": __name__})


def _arguments(signature: str, inputs: _Inputs, width: int) -> list[Any]:
    """Put a batch's columns in the order of a `Call`'s arguments."""
    keys, nonces, messages, associated = (() if column is None else column for column in inputs)
    data = width if signature == "keystream" else messages
    every = [keys, nonces, data, associated][: 4 if signature in ("verify", "encrypt", "decrypt") else 3]
    return [messages] if signature == "digest" else every


def _column(rows: Rows, what: str = "the data") -> _Column:
    """Convert a batch for the native loop. An array is copied only if its rows are not contiguous bytes."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype == np.uint8:
        return rows if rows.strides[1] == 1 else np.ascontiguousarray(rows)
    return tuple([row if type(row) is bytes else buffers.view(row, what).tobytes() for row in rows])


def _lengths(column: _Column) -> set[int]:
    return set(map(len, column if isinstance(column, tuple) else column[:1]))


def _width(column: _Column | None) -> int:
    """Return the length of a batch's rows. Raise `BadInput` if they differ."""
    if isinstance(column, np.ndarray):
        return int(column.shape[1])
    if len(lengths := _lengths(column or ())) > 1:
        raise BadInput(f"the messages of a batch must be equally long, but they have {sorted(lengths)} bytes")
    return max(lengths, default=0)
