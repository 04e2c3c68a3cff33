"""The attacks on DKEMA as games against an oracle. Any MAC can play, so the controls meet the very same attacker."""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Literal, NamedTuple

from analysis.dkema.attacks import forgery
from analysis.dkema.attacks.forgery import BLOCK, PERIOD, WORD
from cipherassay.errors import BadInput
from cipherassay.interface import Mac, StreamCipher
from cipherassay.stats import gf2
from cipherassay.support import trials

Nonces = Literal["fixed", "fresh"]


class Oracle:
    """Holds one trial's key, tags what the attacker asks for, and judges the forgery."""

    def __init__(self, scheme: Mac | StreamCipher, nonces: Nonces, seed: int, trial: int) -> None:
        self._scheme, self._nonces, self._seed, self._trial = scheme, nonces, seed, trial
        self._key = self.random("key", scheme.key_size)
        self._asked: set[tuple[bytes, bytes]] = set()
        self.nonce = self.random("nonce", scheme.nonce_size)
        """That of the latest query."""
        self._tag = self._keyed(self._key, self.nonce)
        self.queries = 0

    def random(self, what: str, size: int) -> bytes:
        return trials.draw(self._seed, f"attacks/{what}", size, self._trial)

    def tag(self, message: bytes) -> bytes:
        if self.queries and self.nonce and self._nonces == "fresh":
            self.nonce = self.random(f"nonce {self.queries}", len(self.nonce))
            self._tag = self._keyed(self._key, self.nonce)
        self.queries += 1
        self._asked.add((self.nonce, message))
        return self._tag(message)

    def accepts(self, message: bytes, tag: bytes) -> bool:
        """Whether this is a new message, and the tag is its own under the latest nonce."""
        return (self.nonce, message) not in self._asked and self._tag(message) == tag

    def accepts_related(self, message: bytes, tag: bytes, key_difference: bytes, nonce: bytes) -> bool:
        """Whether the tag also holds under another pair of key and nonce."""
        key = _xor(self._key, key_difference)
        try:
            return (key, nonce) != (self._key, self.nonce) and self._keyed(key, nonce)(message) == tag
        except BadInput:
            return False

    def _keyed(self, key: bytes, nonce: bytes) -> Callable[[bytes], bytes]:
        """For a cipher, the ciphertext stands in for the tag."""
        if isinstance(self._scheme, Mac):
            return self._scheme.prepare(key, nonce).tag
        encrypt = self._scheme.prepare(key, nonce).encrypt
        return lambda message: bytes(encrypt(message))


def _same_tag(oracle: Oracle, length: int, forge: Callable[[io.BytesIO, int], Iterator[bytes]]) -> bool:
    message = oracle.random("message", length)
    return oracle.accepts(b"".join(forge(io.BytesIO(message), length)), oracle.tag(message))


def exchange(oracle: Oracle) -> bool:
    return _same_tag(oracle, 2 * PERIOD, forgery.exchanged)


def plain_exchange(oracle: Oracle) -> bool:
    message = oracle.random("message", PERIOD + BLOCK)
    return oracle.accepts(message[PERIOD:] + message[BLOCK:PERIOD] + message[:BLOCK], oracle.tag(message))


def one_block(oracle: Oracle) -> bool:
    message = oracle.random("message", PERIOD)
    return oracle.accepts(oracle.random("block", BLOCK) + message[BLOCK:], oracle.tag(message))


def append(oracle: Oracle) -> bool:
    return _same_tag(oracle, 100, lambda message, length: forgery.appended(message, length, b"and pay the bearer"))


def padding(oracle: Oracle) -> bool:
    return _same_tag(oracle, 4 * BLOCK - 1, lambda message, length: forgery.repadded(message, length, BLOCK))


def related_key(oracle: Oracle) -> bool:
    message, difference = oracle.random("message", BLOCK), b"\x80"
    tag = oracle.tag(message)
    return oracle.accepts_related(message, tag, difference, _xor(oracle.nonce, difference))


def longer_nonce(oracle: Oracle) -> bool:
    message = oracle.random("message", BLOCK)
    tag = oracle.tag(message)
    return oracle.accepts_related(message, tag, b"", oracle.nonce + b"\0")


def equal_words(oracle: Oracle) -> bool:
    """A distinguisher. A tag of two words cannot have three equal ones, so there two are enough."""
    message = oracle.random("message", PERIOD)
    words = _words(_xor(oracle.tag(message), oracle.tag(_xor(message, oracle.random("word", WORD)))))
    return max(Counter(words).values()) >= (3 if len(words) > 2 else 2)


def splice(oracle: Oracle) -> bool:
    """The listing's diffusion undoes itself, so each word of a one-block message's tag depends on one word alone."""
    first, second = oracle.random("message", BLOCK), oracle.random("block", BLOCK)
    tag = oracle.tag(first)[:WORD] + oracle.tag(second)[WORD:]
    return oracle.accepts(first[:WORD] + second[WORD:], tag)


def linearity(oracle: Oracle) -> bool:
    """The XOR of the listing's four tag words is linear in the blocks' contributions. Hold it, and the tag is."""
    count = 64 + 2  # that many 64-bit values always have two independent dependencies
    base = oracle.random("message", count * BLOCK)

    def changed(blocks: int) -> bytes:
        """Changes block b for each set bit b."""
        message = bytearray(base)
        while blocks:
            message[BLOCK * (block := blocks.bit_length() - 1)] ^= 1
            blocks ^= 1 << block
        return bytes(message)

    base_tag = oracle.tag(base)
    folded = [reduce(xor, _words(_xor(oracle.tag(changed(1 << block)), base_tag))) for block in range(count)]
    first, second, *_ = gf2.dependencies(folded)
    predicted = _xor(base_tag, _xor(oracle.tag(changed(first)), oracle.tag(changed(second))))
    return oracle.accepts(changed(first ^ second), predicted)


@dataclass(frozen=True)
class Attack:
    play: Callable[[Oracle], bool]
    description: str
    repeats_nonce: bool = False
    """Whether it needs several tags under one nonce, that is, under one DK."""
    on_ciphers: bool = False


ATTACKS = {
    "exchange": Attack(exchange, "Exchange two blocks, correct their indices"),
    "plain_exchange": Attack(plain_exchange, "Exchange two blocks, uncorrected"),
    "one_block": Attack(one_block, "Replace one block"),
    "append": Attack(append, "Append chosen text and a copy that cancels it"),
    "padding": Attack(padding, "Write out the padding"),
    "related_key": Attack(related_key, "Flip the same bit in key and nonce", on_ciphers=True),
    "longer_nonce": Attack(longer_nonce, "Extend the nonce by a zero byte", on_ciphers=True),
    "equal_words": Attack(equal_words, "Find equal words in a tag difference", repeats_nonce=True),
    "splice": Attack(splice, "Splice two one-block messages and tags", repeats_nonce=True),
    "linearity": Attack(linearity, "Predict a tag by XOR-linearity", repeats_nonce=True),
}


class Score(NamedTuple):
    attack: str
    scheme: str
    nonce: Nonces
    keys: int
    successes: int
    queries: int


def play(attack: str, scheme: Mac | StreamCipher, nonces: Nonces, seed: int, keys: int) -> Score:
    """One attempt under each of so many keys."""
    successes = queries = 0
    for trial in range(keys):
        oracle = Oracle(scheme, nonces, seed, trial)
        successes += ATTACKS[attack].play(oracle)
        queries = max(queries, oracle.queries)
    return Score(attack, scheme.name, nonces, keys, successes, queries)


def _xor(data: bytes, difference: bytes) -> bytes:
    """`difference` is cut or extended by zeros to fit."""
    value = int.from_bytes(data, "little") ^ int.from_bytes(difference[: len(data)], "little")
    return value.to_bytes(len(data), "little")


def _words(data: bytes) -> list[int]:
    return [int.from_bytes(data[start : start + WORD], "little") for start in range(0, len(data), WORD)]
