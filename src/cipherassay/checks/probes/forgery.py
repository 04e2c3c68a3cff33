"""The witness against integrity: one or two genuine outputs, and another that `decrypt` or `verify` accepts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.oracle import Oracle
from cipherassay.checks.probes.witness import LEAST_KEYS, Confirmation, Witness, drawn_keys
from cipherassay.engine.result import Severity
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import hex_bytes

_TRUSTED_BITS = 64  # a longer tag is credited with no more, which leaves room for padding and for long messages


class Addition(NamedTuple):
    """Adds `amount` to the word of `size` bytes at `offset`."""

    offset: int
    size: int
    order: str
    amount: int


class Rotation(NamedTuple):
    """XORs into the `size` bytes at `offset` the difference of the genuine bytes at `first` and `second`, rotated."""

    offset: int
    size: int
    first: int
    second: int
    order: str
    """Whether the `little` or the `big` bit of each byte comes first."""
    amount: int
    """Each bit moves so many places further on."""

    def of(self, packets: ByteArray) -> ByteArray:
        """Return the rotated difference in each packet."""
        order: Any = self.order
        difference = packets[:, self.first :][:, : self.size] ^ packets[:, self.second :][:, : self.size]
        bits = np.roll(np.unpackbits(difference, axis=1, bitorder=order), self.amount, axis=1)
        return np.packbits(bits, axis=1, bitorder=order)


class Change(NamedTuple):
    """Turns one packet into another. A packet is the nonce, the associated data and the output, joined.

    If two were sent, the old packet is the first and then the second.
    """

    associated_size: int
    """The bytes of associated data in the new packet."""
    pieces: tuple[tuple[int, int] | bytes, ...] = ()
    """The new packet is joined from these ranges of the old one and these literal bytes. Without any, it is a copy."""
    xor: bytes = b""
    """These bytes are then XORed into the start of the new packet."""
    additions: tuple[Addition, ...] = ()
    rotations: tuple[Rotation, ...] = ()

    def applied(self, packets: ByteArray) -> ByteArray:
        parts = [
            np.tile(buffers.view(piece), (len(packets), 1)) if isinstance(piece, bytes) else packets[:, slice(*piece)]
            for piece in self.pieces
        ]
        changed = np.hstack(parts) if parts else packets.copy()
        changed[:, : len(self.xor)] ^= buffers.view(self.xor)[: changed.shape[1]]
        for offset, size, order, amount in self.additions:
            if (place := changed[:, offset : offset + size]).shape[1] == size:
                words = place.copy().view(f"{'<' if order == 'little' else '>'}u{size}")
                words += amount % 256**size
                place[:] = words.view(np.uint8)
        for rotation in self.rotations:
            changed[:, rotation.offset :][:, : rotation.size] ^= rotation.of(packets)
        return changed


class Sealed(NamedTuple):
    """What the genuine sender encrypts. A MAC's message counts as associated data, without a plaintext."""

    nonce: bytes
    plaintext: bytes
    associated: bytes

    def packets(self, oracle: Oracle, keys: ByteArray) -> ByteArray:
        header = np.tile(buffers.view(self.nonce + self.associated), (len(keys), 1))
        return np.hstack([header, oracle.function.sealed_output(keys, self.nonce, self.plaintext, self.associated)])


def forged(
    oracle: Oracle, keys: ByteArray, sent: Mapping[Sealed, ByteArray], offers: ByteArray, associated_size: int
) -> NDArray[np.bool_]:
    """Say which offers, at [change, key], are accepted although they differ from every packet that was `sent`."""
    every_key, packets = np.tile(keys, (len(offers), 1)), np.concatenate(offers)
    passed = accepted(oracle, every_key, packets, associated_size).reshape(offers.shape[:2])
    for sealed, genuine in sent.items():
        if (offers.shape[1:], associated_size) == (genuine.shape, len(sealed.associated)):
            passed &= (offers != genuine).any(axis=2)
    return passed


def accepted(oracle: Oracle, keys: ByteArray, packets: ByteArray, associated_size: int) -> NDArray[np.bool_]:
    """Say which packets the scheme accepts."""
    nonces, associated, outputs = np.hsplit(packets, [oracle.nonce_size, oracle.nonce_size + associated_size])
    return oracle.function.accepts(keys, nonces, outputs, associated)


def chance_bits(oracle: Oracle) -> int:
    """Return b such that an ideal scheme accepts a forged packet with a probability of at most 2^-b."""
    return min(max(1, 8 * oracle.function.tag_size), _TRUSTED_BITS)


@dataclass(frozen=True)
class Forgery(Witness):
    """A witness that changes what the sender has `sealed`, and counts the keys under which that is accepted."""

    sealed: Sealed
    change: Change
    keys: int = LEAST_KEYS
    second: Sealed | None = None
    """What the sender encrypts next, under another nonce."""

    @property
    def sent(self) -> list[Sealed]:
        return [self.sealed, self.second] if self.second else [self.sealed]

    def severity(self, oracle: Oracle) -> Severity:
        return Severity.BREAK

    def is_fair(self, oracle: Oracle) -> bool:
        function, sent_size = oracle.function, sum(len(b"".join(each)) + oracle.function.tag_size for each in self.sent)
        forged_size = self.change._replace(rotations=()).applied(np.zeros((1, sent_size), np.uint8)).size
        return (
            (function.verifies or (function.takes_associated and function.invertible))
            and all(len(each.nonce) == oracle.nonce_size for each in self.sent)
            and not (self.second and self.second.nonce == self.sealed.nonce != b"")
            and all(
                each.order in ("little", "big")
                and min(each[:4]) >= 0
                and each.size <= min(forged_size - each.offset, sent_size - each.first, sent_size - each.second)
                for each in self.change.rotations
            )
            and min(self.keys - 1, self.change.associated_size) >= 0
            and all(each.size in (1, 2, 4, 8) and each.offset >= 0 for each in self.change.additions)
        )

    def hits(self, oracle: Oracle, keys: ByteArray) -> int:
        sent = {each: each.packets(oracle, keys) for each in self.sent}
        offers = self.change.applied(np.hstack([sent[each] for each in self.sent]))[None]
        return int(forged(oracle, keys, sent, offers, self.change.associated_size).sum())

    def test(self, oracle: Oracle, seed: int, label: str) -> Confirmation:
        batches = drawn_keys(oracle, seed, label, self.keys, 4 * sum(map(len, self.sealed)) + 64)
        return Confirmation.of_at_most(sum(self.hits(oracle, keys) for keys in batches), self.keys, chance_bits(oracle))

    def as_json(self) -> dict[str, Any]:
        change = self.change
        sent = ({name: value.hex() for name, value in each._asdict().items()} for each in self.sent)
        return {
            **dict(zip(("sealed", "second"), sent, strict=False)),
            "pieces": [piece.hex() if isinstance(piece, bytes) else list(piece) for piece in change.pieces],
            "xor": change.xor.hex(),
            "additions": [each._asdict() for each in change.additions],
            "rotations": [each._asdict() for each in change.rotations],
            "associated_size": change.associated_size,
            "keys": self.keys,
        }

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        sealed, *second = (
            Sealed(*(hex_bytes(fields[which][name], f"a witness's {name}") for name in Sealed._fields))
            for which in ("sealed", "second")
            if which in fields
        )
        pieces = tuple(
            hex_bytes(piece, "a witness's piece") if isinstance(piece, str) else (int(piece[0]), int(piece[1]))
            for piece in fields["pieces"]
        )
        additions = tuple(
            Addition(int(each["offset"]), int(each["size"]), str(each["order"]), int(each["amount"]))
            for each in fields["additions"]
        )
        rotations = tuple(
            Rotation(*(kind(each[name]) for name, kind in Rotation.__annotations__.items()))
            for each in fields.get("rotations", ())
        )
        xor = hex_bytes(fields["xor"], "a witness's xor")
        change = Change(int(fields["associated_size"]), pieces, xor, additions, rotations)
        return cls(sealed, change, int(fields["keys"]), *second)
