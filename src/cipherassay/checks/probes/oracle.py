"""A function as an attacker meets it: chosen queries under a key that stays hidden."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from cipherassay.schemes.function import Function
from cipherassay.support.buffers import ByteArray, Data, xor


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
    """An answer is the tag of a message, or for a function that has one, a piece of its keystream."""

    def __init__(self, function: Function) -> None:
        self.function = function.as_tags()
        self.key_size, self.nonce_size, self.tag_size = function.key_size, function.nonce_size, function.tag_size
        self.gives_tags = not function.has_keystream
        self.output = "tag" if self.gives_tags else "keystream"

    def ask(self, key: bytes, queries: Iterable[Query], length: int = 0) -> list[bytes]:
        """The tags, or `length` bytes of each keystream."""
        with self.function.guard(0):
            return self._answers(key, queries, length)

    def table(self, keys: Sequence[bytes], queries: Sequence[Query], length: int) -> ByteArray:
        """The answers at [key, query, byte]."""
        with self.function.guard(0):
            joined = b"".join(answer for key in keys for answer in self._answers(key, queries, length))
        return np.frombuffer(joined, np.uint8).reshape(len(keys), len(queries), -1)

    def _answers(self, key: bytes, queries: Iterable[Query], length: int) -> list[bytes]:
        answers: list[bytes] = []
        prepared = None
        for nonce, message, key_change, offset, feedback in queries:
            self.function.guard.beat(len(message) if self.gives_tags else offset + length)
            if prepared != (key_change, nonce):
                prepared = key_change, nonce
                answer = self._prepare(xor(key, key_change) if key_change else key, nonce, length)
            if feedback is not None:
                message = xor(message, bytes(feedback) + answers[-1])
            answers.append(bytes(answer(message, offset)))
        self.function.calls["forward"] += len(answers)
        return answers

    def _prepare(self, key: bytes, nonce: bytes, length: int) -> Callable[[bytes, int], Data]:
        if self.gives_tags:
            tag = getattr(self.function.prepare(key, nonce), self.function.operation)
            return lambda message, _: tag(message)
        keystream = self.function.keystream(key, nonce).keystream
        return lambda _, offset: keystream(length, offset)
