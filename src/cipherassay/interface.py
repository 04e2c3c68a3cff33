"""The six kinds of scheme. A user subclasses one, sets its sizes and defines its plain methods."""

import functools
import hmac
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from cipherassay.errors import BadInput, InvalidTag
from cipherassay.keyed import Incremental, KeyedAead, KeyedBlockCipher, KeyedCipher, KeyedMac, check_span
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray, Data, Rows

_METHODS = (
    *("tag", "verify", "digest", "keystream", "encrypt", "decrypt"),
    *("prepare", "tag_many", "digest_many", "keystream_many", "encrypt_many"),
)


class Scheme(ABC):
    """The base class of every kind. Checks draw keys and nonces of the declared sizes; a scheme may accept others."""

    name: str = ""
    backend: str = "cpu"
    key_size: int
    nonce_size: int = 0
    warning: ClassVar[str] = ""
    """Why the scheme must not protect data, if it must not."""
    one_time: bool = False
    """Whether a key may be used for one message only."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__

    @functools.cached_property
    def _provides(self) -> frozenset[str]:
        """The names of the methods that the scheme defines itself, in place of this file's defaults."""
        methods = {name: getattr(self, name) for name in _METHODS if hasattr(self, name)}
        return frozenset(name for name, method in methods.items() if getattr(method, "__module__", None) != __name__)

    def _accepted_sizes(self) -> tuple[Sequence[int], Sequence[int]]:
        """The lengths of key and of nonce that the scheme takes."""
        return (self.key_size,), (self.nonce_size,)

    def _checked(self, key: Data, nonce: Data) -> tuple[bytes, bytes]:
        """Return the key and the nonce as bytes. Raise `BadInput` if either has a length that is not accepted."""
        if type(key) is type(nonce) is bytes and len(key) == self.key_size and len(nonce) == self.nonce_size:
            return key, nonce
        key, nonce = buffers.view(key, "the key").tobytes(), buffers.view(nonce, "the nonce").tobytes()
        for what, given, sizes in zip(("key", "nonce"), (key, nonce), self._accepted_sizes(), strict=True):
            if len(given) not in sizes:
                wanted = f"a {what} of {describe_sizes(sizes)} bytes" if any(sizes[-1:]) else f"no {what}"
                raise BadInput(f"{self.name} takes {wanted}, but this one has {len(given)} bytes")
        return key, nonce


class Mac(Scheme):
    """A message authentication code. A subclass sets the three sizes and defines `tag`."""

    tag_size: int

    @abstractmethod
    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes: ...

    def verify(self, key: bytes, nonce: bytes, message: Data, tag: Data) -> None:
        """Raise `InvalidTag` unless `tag` is the message's."""
        check_tag(self.prepare(key, nonce).tag(message), tag)

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        """Do the key set-up once. The result has `tag`, `tag_many`, and `start` for input in pieces."""
        return _PlainMac(self, *self._checked(key, nonce))

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        """Tag each message under its own key and nonce, and return the tags as rows."""
        tags = [self.prepare(key, nonce).tag(message) for key, nonce, message in batch(keys, nonces, messages)]
        return buffers.stack(tags, self.tag_size)


class StreamCipher(Scheme):
    """A stream cipher. A subclass sets the two sizes and defines `keystream`.

    Encryption is XOR with the keystream, unless the subclass defines `encrypt` too.
    """

    seeks: bool = True
    """Whether `keystream` can start at an offset. For a user's cipher, that is also tested."""

    @abstractmethod
    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> Data: ...

    def encrypt(self, key: bytes, nonce: bytes, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        if "prepare" in self._provides:
            return self.prepare(key, nonce).encrypt(data, offset, out=out)
        return _PlainCipher(self, *self._checked(key, nonce)).encrypt(data, offset, out=out)

    def decrypt(self, key: bytes, nonce: bytes, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        if "encrypt" in self._provides:
            return _OwnCipher(self, *self._checked(key, nonce)).undo(data, offset, out)
        return self.encrypt(key, nonce, data, offset, out=out)

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        """Do the key set-up once. The result has `keystream`, `encrypt` and `decrypt`."""
        keyed = _OwnCipher if {"encrypt", "decrypt"} & self._provides else _PlainCipher
        return keyed(self, *self._checked(key, nonce))

    def keystream_many(self, keys: Rows, nonces: Rows, length: int) -> ByteArray:
        """Return a row of `length` bytes of keystream for each key and nonce."""
        return buffers.stack([self.prepare(key, nonce).keystream(length) for key, nonce in batch(keys, nonces)], length)


class BlockCipher(Scheme):
    """A cipher of whole blocks, each on its own. A subclass sets its sizes, and defines `encrypt`.

    It may define `decrypt` too, and `encrypt_many` if it can serve many keys at once.
    """

    block_size: int

    def encrypt_many(self, keys: Rows, nonces: Rows, rows: Rows) -> ByteArray:
        """Encrypt each of some equally long rows under its own key and nonce."""
        outputs = [self.prepare(key, nonce).encrypt(row) for key, nonce, row in batch(keys, nonces, rows)]
        return buffers.stack(outputs, buffers.view(rows[0]).size if outputs else 0)

    def prepare(self, key: Data, nonce: Data = b"") -> KeyedBlockCipher:
        return _PlainBlocks(self, *self._checked(key, nonce))

    def encrypt(self, key: bytes, nonce: bytes, data: Data, *, out: Data | None = None) -> Data:
        return self.prepare(key, nonce).encrypt(data, out=out)

    def decrypt(self, key: bytes, nonce: bytes, data: Data, *, out: Data | None = None) -> Data:
        return self.prepare(key, nonce).decrypt(data, out=out)


class Aead(Scheme):
    """Authenticated encryption. A subclass sets the three sizes, and defines `encrypt` and `decrypt`.

    The output is the ciphertext, then the tag.
    """

    tag_size: int

    def prepare(self, key: Data, nonce: Data) -> KeyedAead:
        return _PlainAead(self, *self._checked(key, nonce))

    def encrypt(self, key: bytes, nonce: bytes, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        return self.prepare(key, nonce).encrypt(data, associated, out=out)

    def decrypt(self, key: bytes, nonce: bytes, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        """Raise `InvalidTag`, and release no plaintext, unless the tag verifies."""
        return self.prepare(key, nonce).decrypt(data, associated, out=out)


class Hash(Scheme):
    """A hash function. A subclass sets `digest_size` and defines `digest`."""

    key_size = 0
    digest_size: int

    @abstractmethod
    def digest(self, data: bytes) -> bytes: ...

    def digest_many(self, rows: Rows) -> ByteArray:
        """Hash each message, and return the digests as rows."""
        digests = [self.digest(buffers.view(row).tobytes()) for row in rows]
        return buffers.stack(digests, self.digest_size, f"the digest of {self.name}")

    def start(self) -> Incremental:
        """Begin a message that arrives in pieces."""
        return Collected(self.digest)


class ImageCipher(Scheme):
    """A cipher of whole images. A subclass sets `key_size` or `secrets`, and defines `encrypt` and maybe `decrypt`.

    An image is a uint8 array of shape (height, width) or (height, width, 3). So is its ciphertext, which may be larger.
    `encrypt` may return `(ciphertext, side)`, where `side` is any data that travels in the clear, such as a hash of the
    image. `decrypt` then gets it as a fourth argument.
    """

    SEED_SIZE: ClassVar[int] = 16
    """The length of the random key from which the checks derive a value for every secret."""
    secrets: Mapping[str, tuple[float, float] | range] = MappingProxyType({})
    """A key of numbers, such as `{"x0": (0.01, 0.99), "skip": range(500, 1000)}`. The methods then get it as a dict."""

    @functools.cached_property
    def key_size(self) -> int:  # type: ignore[override]
        if not self.secrets:
            raise AttributeError(f"{self.name} sets neither key_size nor secrets")
        return self.SEED_SIZE

    @abstractmethod
    def encrypt(self, key: Any, nonce: bytes, image: ByteArray) -> ByteArray | tuple[ByteArray, Any]: ...

    def decrypt(self, key: Any, nonce: bytes, image: ByteArray, *side: Any, **_: Any) -> ByteArray:
        raise BadInput(f"{self.name} does not define decrypt")


def check_tag(expected: bytes, given: Data) -> None:
    tag = buffers.view(given, "the tag").tobytes()
    if len(tag) != len(expected):
        raise InvalidTag(f"the tag does not match: it has {len(tag)} bytes, and this scheme's have {len(expected)}")
    if not hmac.compare_digest(expected, tag):
        raise InvalidTag("the tag does not match")


def batch(*columns: Rows) -> Iterator[tuple[Data, ...]]:
    """Zip the columns of a batch, which must be equally long."""
    if len(lengths := {len(column) for column in columns}) > 1:
        raise BadInput(f"the parts of a batch must be equally long, but they have {sorted(lengths)} items")
    return zip(*columns, strict=True)


def describe_sizes(sizes: Sequence[int]) -> str:
    """Put sizes into words, such as '16 to 64', '16, 24 or 32', or '12'."""
    if isinstance(sizes, range):
        return f"{sizes[0]} to {sizes[-1]}"
    *others, last = map(str, sizes)
    return f"{', '.join(others)} or {last}" if others else last


class Collected:
    """Collects a message that arrives in pieces, for a function that needs it whole."""

    def __init__(self, function: Callable[[bytes], bytes]) -> None:
        self._function = function
        self._pieces: list[bytes] = []

    def update(self, data: Data, /) -> None:
        self._pieces.append(buffers.view(data).tobytes())

    def finalize(self) -> bytes:
        return self._function(b"".join(self._pieces))


class _Plain:
    """Calls a scheme's own methods under one key and nonce. They are always handed `bytes`."""

    def __init__(self, scheme: Scheme, key: bytes, nonce: bytes) -> None:
        self._scheme: Any = scheme
        self._key, self._nonce = key, nonce

    def _convert(self, method: str, data: Data, *more: object, growth: int = 0, out: Data | None = None) -> Data:
        """Call the scheme's method, and check that its result has `growth` bytes more than the data."""
        scheme, source = self._scheme, buffers.view(data).tobytes()
        if scheme._provides.isdisjoint((method, "prepare")):  # the two defaults would call each other for ever
            raise BadInput(f"{scheme.name} does not define {method}")
        result = getattr(scheme, method)(self._key, self._nonce, source, *more)
        target = buffers.output(out, len(source) + growth)
        target[:] = buffers.sized(result, target.size, f"what {scheme.name}.{method} returned")
        return target.data if out is None else out


class _PlainMac(_Plain, KeyedMac):
    def __init__(self, mac: Mac, key: bytes, nonce: bytes) -> None:
        super().__init__(mac, key, nonce)
        self.tag_size = mac.tag_size

    def start(self) -> Incremental:
        return Collected(self.tag)

    def tag(self, message: Data) -> bytes:
        message = message if isinstance(message, bytes) else buffers.view(message).tobytes()
        tag = self._scheme.tag(self._key, self._nonce, message)
        if isinstance(tag, bytes) and len(tag) == self.tag_size:
            return tag
        return buffers.sized(tag, self.tag_size, f"the tag of {self._scheme.name}").tobytes()


class _PlainCipher(_Plain, KeyedCipher):
    def _apply(self, source: ByteArray | None, target: ByteArray, offset: int) -> None:
        result = self._scheme.keystream(self._key, self._nonce, target.size, offset)
        stream = buffers.sized(result, target.size, f"the keystream of {self._scheme.name}")
        np.bitwise_xor(stream, 0 if source is None else source, out=target)


class _OwnCipher(_PlainCipher):
    """A stream cipher that defines `encrypt` or `decrypt` itself. They need not take an offset."""

    def encrypt(self, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        _, offset = check_span(0, offset)
        if "encrypt" not in self._scheme._provides:
            return super().encrypt(data, offset, out=out)
        return self._convert("encrypt", data, *([offset] if offset else []), out=out)

    def decrypt(self, data: Data, offset: int = 0, *, out: Data | None = None) -> Data:
        _, offset = check_span(0, offset)
        if "decrypt" not in self._scheme._provides:
            return self.undo(data, offset, out)
        return self._convert("decrypt", data, *([offset] if offset else []), out=out)

    def undo(self, data: Data, offset: int, out: Data | None) -> Data:
        """Decrypt by encrypting again. Raise `BadInput` if encrypting this data twice does not restore it."""
        ciphertext = buffers.view(data).tobytes()
        if bytes(self.encrypt(self.encrypt(ciphertext, offset), offset)) != ciphertext:
            raise BadInput(f"the encrypt of {self._scheme.name} does not undo itself, so it must define decrypt")
        return self.encrypt(ciphertext, offset, out=out)


class _PlainBlocks(_Plain, KeyedBlockCipher):
    def encrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._convert("encrypt", self._whole(data), out=out)

    def decrypt(self, data: Data, *, out: Data | None = None) -> Data:
        return self._convert("decrypt", self._whole(data), out=out)

    def _whole(self, data: Data) -> Data:
        name, size = self._scheme.name, self._scheme.block_size
        if extra := buffers.view(data).size % size:
            raise BadInput(f"{name} takes whole blocks of {size} bytes, but {extra} bytes are left over")
        return data


class _PlainAead(_Plain, KeyedAead):
    def encrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        return self._convert("encrypt", data, buffers.view(associated).tobytes(), growth=self._scheme.tag_size, out=out)

    def decrypt(self, data: Data, associated: Data = b"", *, out: Data | None = None) -> Data:
        if (size := buffers.view(data).size) < (tag_size := self._scheme.tag_size):
            raise InvalidTag(f"the input has {size} bytes, too few to hold a tag")
        return self._convert("decrypt", data, buffers.view(associated).tobytes(), growth=-tag_size, out=out)
