"""A scheme as the checks see it. Each kind has one adapter in `kinds/`, and nothing else asks for the kind."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.errors import BadInput, InvalidTag
from cipherassay.interface import Scheme
from cipherassay.keyed import KeyedCipher
from cipherassay.schemes.builtin.base import Builtin
from cipherassay.schemes.builtin.dynamic import DynamicKeyed
from cipherassay.schemes.loaders.calls import Call
from cipherassay.schemes.loaders.compiled import Compiled
from cipherassay.schemes.loaders.guard import REFUSALS, Guard
from cipherassay.schemes.secrets import Secret
from cipherassay.support import buffers, files
from cipherassay.support.buffers import ByteArray, Data
from cipherassay.support.parsing import format_size

Input = ByteArray | bytes
"""An array with a row for each call, or one value for all calls."""

LONGEST_WHOLE = 1 << 30
"""The longest input, in bytes, for a scheme that cannot take it in pieces."""

ANY_LENGTH = range(1 << 62)
_COUNTER_BYTES = 8  # a battery counts in its messages, so shorter ones would repeat


class Function:
    """A batched call from a key, a nonce, a message and associated data to an output.

    The output is a ciphertext as long as the message if the function `encrypts`, and then `tag_size` bytes.
    """

    kind: ClassVar[str]
    """The kind's name, as messages and tables print it."""
    base: ClassVar[type[Scheme]]
    own_sizes: ClassVar[tuple[str, ...]] = ()
    """The sizes that a scheme of this kind must set, beside those of its key and nonce."""
    operation: ClassVar[str] = "encrypt"
    """The method of `prepare`'s result that turns a message into the output."""
    encrypts: ClassVar[bool] = True
    takes_associated: ClassVar[bool] = False
    takes_images: ClassVar[bool] = False
    has_keystream: ClassVar[bool] = False

    tag_size = 0
    block_size = 1
    """The length of a message is a multiple of this many bytes."""
    usual_size = 32
    """The length of a message, where a check has no reason to choose another."""
    planes = 1
    """How many planes a message has, if it is read as an image and no shape is given."""
    trial_sizes: tuple[int, ...] = (1, 0, 16, 33, 1000)
    """The lengths on which the contract is checked."""
    lengths = ANY_LENGTH
    """The lengths of message that the scheme takes."""
    invertible = False
    """Whether `inverse` works."""
    xors = False
    """Whether it encrypts by XOR with its keystream, and in no way of its own."""
    verifies = False
    """Whether the scheme has a `verify` of its own."""
    batched = False
    """Whether the scheme has a method of its own for many calls at once."""
    seeks = False
    """Whether its keystream can start at an offset."""
    secrets: tuple[Secret, ...] = ()
    """The numbers that its key of bytes stands for, if the scheme's own key is made of numbers."""

    def __init__(self, scheme: Any, guard: Guard | None = None, name: str = "") -> None:
        self.scheme, self.guard, self.name = scheme, guard or Guard(), name or scheme.name
        self.key_size: int = scheme.key_size
        self.nonce_size: int = scheme.nonce_size
        self.one_time: bool = scheme.one_time
        self.builtin, self.compiled = isinstance(scheme, Builtin), isinstance(scheme, Compiled)
        self.calls = Counter[str]()
        """How often each direction has run. Copies and views of the function count here too."""

    def __call__(self, keys: Input, nonces: Input, messages: Input, associated: Input = b"") -> ByteArray:
        """Run the scheme, and return a row of output for each call."""
        columns = _side_by_side(keys, nonces, messages, associated)
        count, size = columns[2].shape
        self.calls["forward"] += count
        with self.guard(count * (size + columns[3].shape[1])):
            outputs = np.asarray(self._many(*columns))
        if outputs.shape != (count, self.output_size(size)) or outputs.dtype != np.uint8:
            found = f"{outputs.dtype} of shape {outputs.shape}"
            raise BadInput(f"{self.name} returned {found} for a batch of {count} times {self.output_size(size)} bytes")
        return outputs

    def inverse(
        self, keys: Input, nonces: Input, outputs: Input, associated: Input = b""
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        """Decrypt each output. Return the messages, and which of the outputs were accepted."""
        columns = _side_by_side(keys, nonces, outputs, associated)
        self.calls["inverse"] += len(columns[2])
        with self.guard(columns[2].size + columns[3].size):
            return self._inverses(*columns)

    def sealed_output(self, keys: Input, nonces: Input, plaintexts: Input, associated: Input) -> ByteArray:
        """Return what a sender adds to the associated data: an AEAD's output, or the tag that a MAC gives that data."""
        return self(keys, nonces, plaintexts, associated) if self.encrypts else self(keys, nonces, associated)

    def accepts(self, keys: Input, nonces: Input, outputs: Input, associated: Input) -> NDArray[np.bool_]:
        """Say which outputs the scheme's own `decrypt` or `verify` accepts. They may be shorter than a tag."""
        keys, nonces, outputs, associated = _side_by_side(keys, nonces, outputs, associated)
        if self.encrypts and outputs.shape[1] >= max(1, self.tag_size):
            return self.inverse(keys, nonces, outputs, associated)[1]
        method, data = ("decrypt", (outputs, associated)) if self.encrypts else ("verify", (associated, outputs))
        self.calls["inverse"] += len(keys)
        accepted, size = np.zeros(len(keys), bool), outputs.shape[1] + associated.shape[1]
        with self.guard(len(keys) * size):
            if self.compiled and not self.encrypts:
                return np.asarray(self.scheme._verify_many(keys, nonces, *data))
            for row, arguments in enumerate(zip(keys, nonces, *data, strict=True)):
                self.guard.beat(size)
                with contextlib.suppress(*(() if self.compiled else REFUSALS)):
                    accepted[row] = self._answer(Call(method, tuple(map(bytes, arguments)))) is not None
        return accepted

    def takes(self, call: Call) -> bool:
        """Say whether the scheme has this method, and takes a key and a nonce of the call's sizes."""
        methods = self.scheme._methods[: len(self.scheme.symbols)] if self.compiled else dir(self.scheme)
        if call.method.startswith("digest") or call.method.endswith("_many") or self.secrets:
            return call.method in methods
        sizes = [len(each) for each in call.arguments[:2] if isinstance(each, bytes)]
        return call.method in methods and sizes == [self.key_size, self.nonce_size] and len(call.arguments) > 2

    def answer(self, call: Call) -> bytes | None:
        """Make exactly this call, and return its result, or None if it refuses a tag."""
        self.calls["forward"] += 1
        with self.guard(sum(call.sizes)):
            return self._answer(call)

    def _answer(self, call: Call) -> bytes | None:
        try:
            if self.compiled:
                return bytes(self.scheme._exactly(call.method, *call.arguments))
            result = getattr(self.scheme, call.method)(*call.arguments)
        except InvalidTag:
            if call.method in ("decrypt", "verify"):
                return None
            raise
        if call.method == "verify":
            return None if result is not None and not result else b""
        return None if result is None else bytes(result[0] if isinstance(result, tuple) else result)

    def call_for(self, key: bytes, nonce: bytes, message: bytes, associated: bytes = b"") -> Call:
        """Return the call that gives this message's output or, if the scheme `xors`, the keystream for it."""
        arguments = (key, nonce, message, associated)[: 4 if self.takes_associated else 3]
        return Call(self.operation, (message,) if self.operation == "digest" else arguments)

    def fitted(self, size: int) -> int:
        """Return the greatest length up to `size` that the scheme takes, or else its least."""
        lengths = self.lengths
        return lengths[min(max(0, (size - lengths.start) // lengths.step), len(lengths) - 1)]

    def restrict(self, lengths: range) -> None:
        """Declare that the scheme takes only messages of these lengths."""
        self.lengths = lengths
        if self.fitted(self.usual_size) >= _COUNTER_BYTES:
            self.usual_size = self.fitted(self.usual_size)
        self.trial_sizes = tuple(dict.fromkeys(map(self.fitted, self.trial_sizes)))

    def tags(self, keys: Input, nonces: Input, messages: Input) -> ByteArray:
        """Return a tag for each message. An AEAD takes the messages as its associated data."""
        return self.as_tags()(keys, nonces, messages)

    @property
    def key_places(self) -> list[int]:
        """The positions of the key's bytes that must affect a ciphertext, or a tag if there is none. Usually all."""
        return list(range(self.key_size))

    def as_tags(self) -> "Function":
        """Return the scheme as a function from messages to tags."""
        return self

    def ciphertexts(self, keys: Input, nonces: Input, messages: ByteArray) -> ByteArray:
        """Encrypt the messages, padded with zeros to whole blocks, and cut the ciphertexts to their length."""
        size = messages.shape[-1]
        if lacking := -size % self.block_size:
            messages = np.pad(np.atleast_2d(messages), ((0, 0), (0, lacking)))
        return self(keys, nonces, messages)[:, :size]

    def convert(self, key: bytes, nonce: bytes, pieces: Iterator[bytes], *, inverse: bool = False) -> Iterator[Data]:
        """Run the scheme, or its `inverse`, on one input that arrives in pieces, and yield the result in pieces."""
        with self.guard(0):
            keyed = self.prepare(key, nonce)
        return self.guard.each(self._converted(keyed, pieces, inverse), files.PIECE, verifying=inverse)

    def with_associated(self, associated: bytes) -> Self:
        """Return a copy whose `convert` also authenticates this associated data."""
        raise BadInput(f"{self.name} takes no associated data; only an AEAD does")

    def output_size(self, size: int) -> int:
        """The length of the output for a message of `size` bytes."""
        return size + self.tag_size if self.encrypts else self.tag_size

    def shaped(self, shape: tuple[int, ...]) -> Self:
        """Return the function for images of shape (planes, rows, columns). Only an image cipher uses the shape."""
        return self

    def ciphertext_shape(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """The shape of an image's whole ciphertext. Only an image cipher's can differ from the image's."""
        return shape

    def receiving_from(self, sender: Self) -> Self:
        """Return this function, set to decrypt with the side data of `sender`. Only image ciphers have side data."""
        return self

    @property
    def inner(self) -> Self | None:
        """The same scheme under its dynamic key, or None if it derives none from its key and nonce."""
        if not isinstance(self.scheme, DynamicKeyed):
            return None
        return type(self)(self.scheme._under_dynamic_key())

    def inner_keys(self, keys: ByteArray, nonces: ByteArray) -> ByteArray:
        """Derive the keys of `inner`, a row for each key and nonce."""
        derived: ByteArray = self.scheme._dynamic_keys(keys, nonces)
        return derived

    def from_start(self) -> Self:
        """Return a copy that makes a user's keystream once from its start, since many ciphers seek slowly."""
        return self

    # What an adapter may override. All of it runs inside `guard`.

    def prepare(self, key: Data, nonce: Data) -> Any:
        """Set up one key and nonce, and return an object as in `cipherassay.keyed`."""
        return self.scheme.prepare(key, nonce)

    def keystream(self, key: Data, nonce: Data) -> KeyedCipher:
        raise BadInput(f"{self.name} has no keystream")

    def settle(self) -> None:
        """Find out what a user's scheme can do, before its first use."""

    def _many(self, keys: ByteArray, nonces: ByteArray, messages: ByteArray, associated: ByteArray) -> Any:
        outputs = [run() for run in self._each(self.operation, keys, nonces, messages, associated)]
        return buffers.stack(outputs, self.output_size(messages.shape[1]), f"the output of {self.name}")

    def _inverses(
        self, keys: ByteArray, nonces: ByteArray, outputs: ByteArray, associated: ByteArray
    ) -> tuple[ByteArray, NDArray[np.bool_]]:
        messages = np.zeros((len(outputs), max(0, outputs.shape[1] - self.tag_size)), np.uint8)
        accepted = np.ones(len(outputs), bool)
        for row, run in enumerate(self._each("decrypt", keys, nonces, outputs, associated)):
            try:
                messages[row] = buffers.view(run())
            except InvalidTag:
                accepted[row] = False
        return messages, accepted

    def _converted(self, keyed: Any, pieces: Iterator[bytes], inverse: bool) -> Iterator[Data]:
        yield getattr(keyed, "decrypt" if inverse else self.operation)(self._whole(pieces))

    def _each(
        self, method: str, keys: ByteArray, nonces: ByteArray, data: ByteArray, associated: ByteArray
    ) -> Iterator[Callable[[], Data]]:
        """Yield a callable for each row of a batch. A key that all rows share is prepared once."""
        shared = one_key(keys, nonces)
        for row in range(len(data)):
            self.guard.beat(data.shape[1] + associated.shape[1])
            if row == 0 or not shared:
                run = getattr(self.prepare(keys[row], nonces[row]), method)
            extra = [associated[row]] if self.takes_associated else []
            yield functools.partial(run, data[row], *extra)

    def _whole(self, pieces: Iterator[bytes]) -> bytes:
        whole = bytearray()
        for piece in pieces:
            whole += piece
            if len(whole) > LONGEST_WHOLE:
                raise BadInput(
                    f"{self.name} takes its input whole, and the limit for that is {format_size(LONGEST_WHOLE)}"
                )
        return bytes(whole)


def one_key(keys: ByteArray, nonces: ByteArray) -> bool:
    """Whether all calls of a batch were given the same key and nonce."""
    return len(keys) > 1 and all(not column.strides[0] or not column.shape[1] for column in (keys, nonces))


def _side_by_side(*inputs: Input) -> list[ByteArray]:
    columns = [np.atleast_2d(buffers.view(each) if isinstance(each, bytes) else each) for each in inputs]
    (count,) = np.broadcast_shapes(*(len(column) for column in columns))
    return [np.broadcast_to(column, (count, column.shape[1])) for column in columns]
