"""How changed packets are offered to a scheme. Some pass under few keys, so each is tried under many."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.probes.forgery import Change, Forgery, Sealed, accepted, chance_bits, forged
from cipherassay.checks.probes.search import Lead, NotRun, Search, exceeds_chance
from cipherassay.checks.probes.witness import LEAST_KEYS
from cipherassay.support.buffers import ByteArray

_MOST_KEYS = 1 << 12
_BATCH_BYTES = 1 << 22
_EXPECTED_HITS = 24  # in a confirmation


class PacketLayout(NamedTuple):
    """Where the parts of a packet start, and where it ends. Few designs put the tag anywhere but last."""

    associated: int
    ciphertext: int
    tag: int
    end: int

    @property
    def parts(self) -> dict[str, range]:
        names = ("nonce", "associated data", "ciphertext", "tag")
        return {name: range(*ends) for name, ends in zip(names, itertools.pairwise((0, *self)), strict=True)}

    def place(self, byte: int) -> str:
        return next(f"byte {byte - part.start} of the {name}" for name, part in self.parts.items() if byte in part)

    def change(self, *pieces: tuple[int, int] | bytes, growth: int = 0) -> Change:
        """Make a change that joins these pieces, and that makes the associated data longer by `growth` bytes."""
        return Change(self.ciphertext - self.associated + growth, pieces)

    def flipping(self, masks: dict[int, int]) -> Change:
        return self.change()._replace(xor=bytes(masks.get(byte, 0) for byte in range(max(masks) + 1)))


Changes: TypeAlias = Iterator[tuple[str, Change]]


class Offering(NamedTuple):
    """The genuine packets of one experiment, a description of them, and the changes to try on the first."""

    says: str
    sent: tuple[Sealed, ...]
    changes: Callable[[PacketLayout], Changes]


def require_decryption(search: Search) -> None:
    """Raise `NotRun` unless a genuine packet is accepted, since refusing everything would pass every probe."""
    function = search.oracle.function
    if not (function.invertible or function.verifies):
        raise NotRun("the scheme does not define decrypt")
    sealed, keys = drawn_inputs(search, 32, 16), search.keys(1)
    if not accepted(search.oracle, keys, sealed.packets(search.oracle, keys), len(sealed.associated)).all():
        raise NotRun("decrypt refuses what encrypt gave" if function.encrypts else "verify refuses a right tag")


def fewest_keys(search: Search) -> int:
    """Return the fewest keys under which a change that always passes is a lead, however short the tag."""
    return 1 + 24 // chance_bits(search.oracle)


def is_lead(search: Search, rate: float, keys: int) -> bool:
    """Say whether a change is accepted under more of the keys than the tag's length explains."""
    return exceeds_chance(rate, keys, chance_bits(search.oracle))


def sized_forgery(sealed: Sealed, change: Change, rate: float, second: Sealed | None = None) -> Forgery:
    """Return a witness with enough keys to confirm a change that is accepted at this rate."""
    return Forgery(sealed, change, max(LEAST_KEYS, round(_EXPECTED_HITS / rate)), second)


def drawn_inputs(search: Search, plaintext: int, associated: int, trial: int = 0) -> Sealed:
    """Draw inputs of these lengths, or of the nearest that the scheme takes."""
    function = search.oracle.function
    sizes = (function.fitted(plaintext), associated) if function.encrypts else (0, function.fitted(associated))
    pairs = zip(Sealed._fields, (function.nonce_size, *sizes), strict=True)
    return Sealed(*(search.random(what, size, trial) for what, size in pairs))


def of_shapes(
    search: Search, changes: Callable[[PacketLayout], Changes], shapes: Iterable[tuple[int, int]]
) -> list[Offering]:
    """Try the changes on random inputs. A shape is the lengths of the plaintext and of the associated data."""
    offerings = []
    for sealed in dict.fromkeys(drawn_inputs(search, *shape) for shape in shapes):
        what = f"{len(sealed.associated)} bytes of message"
        if search.oracle.function.encrypts:
            what = f"{len(sealed.plaintext)} bytes of plaintext and {len(sealed.associated)} of associated data"
        offerings.append(Offering(f"the output for {what}", (sealed,), changes))
    return offerings


def leads(search: Search, offerings: Sequence[Offering], *, short: bool = False) -> Iterator[Lead]:
    """Yield the changes that are accepted too often. Less than a tag is offered only if `short`, as it may crash."""
    require_decryption(search)
    oracle, counts, fewest = search.oracle, 0, _MOST_KEYS
    receiver = "Decrypt" if oracle.function.encrypts else "Verify"
    for says, sent, changes in offerings:
        start, end = oracle.nonce_size + len(sent[0].associated), sent[0].packets(oracle, search.keys(1)).shape[1]
        listed = dict(changes(PacketLayout(oracle.nonce_size, start, max(start, end - oracle.function.tag_size), end)))
        calls = search.steps // len(offerings) // search.cost.of(end)
        keys = min(max(calls // max(1, len(listed)), fewest_keys(search)), _MOST_KEYS, search.most_keys)
        counts, fewest = counts + len(listed), min(fewest, keys)
        search.covered = f"{counts:,} changes, each under {fewest:,} or more keys"
        rates = dict(zip(listed, _hits(search, sent, list(listed.values()), keys, short) / keys, strict=True))
        for what, rate in sorted(rates.items(), key=lambda item: -item[1]):
            if not is_lead(search, rate, keys):
                break
            yield Lead(f"{receiver} accepts {says} with {what}.", sized_forgery(sent[0], listed[what], rate, *sent[1:]))


def _hits(search: Search, sent: Sequence[Sealed], changes: list[Change], count: int, short: bool) -> NDArray[np.int64]:
    """Count how many of `count` keys accept each change. Offers of equal lengths share a batch."""
    oracle, keys = search.oracle, search.keys(count)
    packets = {each: each.packets(oracle, keys) for each in sent}
    genuine = np.hstack([packets[each] for each in sent])
    hits, step = np.zeros(len(changes), int), max(1, _BATCH_BYTES // max(1, genuine.size))
    least = oracle.nonce_size + (0 if short else oracle.function.tag_size)
    for start in range(0, len(changes), step):
        groups = defaultdict[tuple[int, int], dict[int, ByteArray]](dict)
        for index, change in enumerate(changes[start : start + step], start):
            if (offered := change.applied(genuine)).shape[1] >= least + change.associated_size:
                groups[change.associated_size, offered.shape[1]][index] = offered
        for (associated_size, _), offers in groups.items():
            passed = forged(oracle, keys, packets, np.array(list(offers.values())), associated_size)
            hits[list(offers)] = passed.sum(axis=1)
    return hits
