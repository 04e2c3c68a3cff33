"""A MAC or a stream cipher as a black box. The audit reaches a scheme through nothing else."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cipherassay.assay.workers import Pulse
from cipherassay.errors import BadInput
from cipherassay.interface import Aead, Collected, Mac, Scheme, StreamCipher, batch, kind
from cipherassay.keyed import Incremental, KeyedCipher, KeyedMac
from cipherassay.schemes import registry
from cipherassay.schemes.prefix import KeptPrefix
from cipherassay.support import parsing
from cipherassay.support.buffers import ByteArray, Data, Rows


class Query(NamedTuple):
    """What an attacker chooses. The key is not among it."""

    nonce: bytes
    message: bytes = b""
    key_change: bytes = b""
    """XORed into the key. Empty unless the attack needs related keys."""
    offset: int = 0
    """Where in the keystream the answer starts."""
    feedback: int | None = None
    """Where in the message the previous answer is XORed in."""


class Oracle:
    """An AEAD answers as a MAC: the message is its associated data, and there is no plaintext."""

    def __init__(
        self, spec: str, parameters: Sequence[str] = (), backend: str = "cpu", pulse: Pulse | None = None
    ) -> None:
        self._pulse = pulse or Pulse()
        self._arguments = spec, parameters, backend, self._pulse
        name, bracketed = registry.split_spec(spec)
        self._pulse.enter(Pulse.LOADING)
        self.scheme: Scheme = registry.scheme(name, backend, **(bracketed | parsing.parameters(parameters)))
        self._pulse.leave()
        if not isinstance(self.scheme, Mac | StreamCipher | Aead):
            what = f"{self.scheme.name} is of kind {kind(type(self.scheme))}"
            raise BadInput(f"{what}, but an audit needs a MAC, a stream cipher or an AEAD; build one from it")
        if not self.scheme.key_size:
            raise BadInput(f"{self.scheme.name} has no key, so anyone can compute it and there is nothing to audit")
        self.key_size, self.nonce_size = self.scheme.key_size, self.scheme.nonce_size
        self.tag_size = 0 if isinstance(self.scheme, StreamCipher) else self.scheme.tag_size
        self.is_mac = self.tag_size > 0
        self.output = "tag" if self.is_mac else "keystream"
        self.queries = 0

    @property
    def failed(self) -> bool:
        """Whether the last call of the scheme ended in an exception."""
        return self._pulse.inside

    def reloaded(self) -> "Oracle":
        return Oracle(*self._arguments)

    def ask(self, key: bytes, queries: Iterable[Query], length: int = 0) -> list[bytes]:
        """The tags, or `length` bytes of each keystream."""
        answers: list[bytes] = []
        prepared = None
        for nonce, message, key_change, offset, feedback in queries:
            self._pulse.enter(len(message) if self.is_mac else offset + length)
            if prepared != (key_change, nonce):
                prepared = key_change, nonce
                answer = self._prepare(xor(key, key_change) if key_change else key, nonce, length)
            if feedback is not None:
                message = xor(message, bytes(feedback) + answers[-1])
            answers.append(answer(message, offset))
        self._pulse.leave()
        self.queries += len(answers)
        return answers

    def table(self, keys: Sequence[bytes], queries: Sequence[Query], length: int) -> ByteArray:
        """The answers at [key, query, byte]."""
        joined = b"".join(answer for key in keys for answer in self.ask(key, queries, length))
        return np.frombuffer(joined, np.uint8).reshape(len(keys), len(queries), -1)

    def _prepare(self, key: bytes, nonce: bytes, length: int) -> Callable[[bytes, int], bytes]:
        if self.is_mac and isinstance(self.scheme, Mac):
            tag = self.scheme.prepare(key, nonce).tag
            return lambda message, _: tag(message)
        if isinstance(self.scheme, StreamCipher):
            keystream = self.scheme.prepare(key, nonce).keystream
            return lambda _, offset: bytes(keystream(length, offset))
        assert isinstance(self.scheme, Aead)
        encrypt = self.scheme.prepare(key, nonce).encrypt
        return lambda message, _: bytes(encrypt(b"", message))


class AsMac(Mac):
    """An oracle in the form that the papers' experiments and the batteries take."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self.name = oracle, oracle.scheme.name
        self.key_size, self.nonce_size, self.tag_size = oracle.key_size, oracle.nonce_size, oracle.tag_size

    def tag(self, key: bytes, nonce: bytes, message: bytes) -> bytes:
        return self._oracle.ask(key, [Query(nonce, message)])[0]

    def prepare(self, key: Data, nonce: Data) -> KeyedMac:
        return _Keyed(self._oracle, bytes(key), bytes(nonce))

    def tag_many(self, keys: Rows, nonces: Rows, messages: Rows) -> ByteArray:
        tags = b"".join(self.tag(*map(bytes, inputs)) for inputs in batch(keys, nonces, messages))
        return np.frombuffer(tags, np.uint8).reshape(-1, self.tag_size)


class _Keyed(KeyedMac):
    """Many tags for one key set-up."""

    def __init__(self, oracle: Oracle, key: bytes, nonce: bytes) -> None:
        self._oracle, self._key, self._nonce, self.tag_size = oracle, key, nonce, oracle.tag_size

    def start(self) -> Incremental:
        return Collected(self.tag)

    def tag(self, message: Data) -> bytes:
        return self._oracle.ask(self._key, [Query(self._nonce, bytes(message))])[0]

    def tag_many(self, messages: Rows) -> ByteArray:
        queries = [Query(self._nonce, bytes(message)) for message in messages]
        return self._oracle.table([self._key], queries, self.tag_size).reshape(-1, self.tag_size)


class AsCipher(StreamCipher):
    """Many ciphers reach an offset only by running up to it, so the keystream is kept from its start."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self.name = oracle, oracle.scheme.name
        self.key_size, self.nonce_size = oracle.key_size, oracle.nonce_size

    def keystream(self, key: bytes, nonce: bytes, length: int, offset: int = 0) -> Data:
        return self.prepare(key, nonce).keystream(length, offset)

    def prepare(self, key: Data, nonce: Data) -> KeyedCipher:
        return KeptPrefix(lambda length: self._oracle.ask(bytes(key), [Query(bytes(nonce))], length)[0])


def xor(data: bytes, change: bytes) -> bytes:
    """`change` may be the shorter."""
    return (int.from_bytes(data, "little") ^ int.from_bytes(change, "little")).to_bytes(len(data), "little")
