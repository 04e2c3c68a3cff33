"""Forgeries that are put together from genuine ciphertext: the blocks of one message, or the parts of two."""

import functools
import itertools
from collections.abc import Callable, Iterator

from cipherassay.checks.probes.forgery import Rotation
from cipherassay.checks.probes.offers import Changes, Offering, PacketLayout, drawn_inputs, leads
from cipherassay.checks.probes.search import Lead, Search

_SPANS, _BLOCKS = (16, 8, 32, 4), 4
_SPLICED_SIZES = (8, 16, 24, 32, 48, 64)
_TURNS = (("little", 0), *itertools.product(("little", "big"), (1, -1)), ("little", 8), ("little", -8))


def moved_blocks(search: Search) -> Iterator[Lead]:
    """Offer ciphertexts with blocks cut, swapped or repeated. The mildest moves come first, as others may crash."""
    offerings = []
    moves: list[Callable[..., Changes]] = [functools.partial(_cut, 1), _swap, functools.partial(_cut, 2), _repeat]
    for move, span in itertools.product(moves, _SPANS):
        block = search.random("block", span)
        fills = {"zero": bytes(span), "equal": block, "alternating": block + block[::-1]}
        fills |= {f"padding-like ({marker.hex()} 00 ...)": marker.ljust(span, b"\0") for marker in (b"\x80", b"\x01")}
        for name, fill in fills.items() if span * _BLOCKS in search.oracle.function.lengths else ():
            sealed = drawn_inputs(search, 0, 0)._replace(plaintext=(fill * _BLOCKS)[: span * _BLOCKS])
            says = f"the output for {_BLOCKS} {name} blocks of {span} bytes"
            offerings.append(Offering(says, (sealed,), functools.partial(move, span)))
    return leads(search, offerings)


def spliced(search: Search) -> Iterator[Lead]:
    """Try to move a tag to another nonce, using the encryptions of zeros under both.

    Where the ciphertexts show all the state that the nonce changes, a simple map of their difference corrects it.
    """
    offerings = []
    for size, associated in itertools.product(map(search.oracle.function.fitted, _SPLICED_SIZES), (0, 16)):
        first, second = (drawn_inputs(search, 0, associated, trial)._replace(plaintext=bytes(size)) for trial in (0, 1))
        if size > 1 and first != second and not first.nonce == second.nonce != b"":
            says = f"the tag of {size} zero bytes under the nonce and associated data of another such message,"
            offerings.append(Offering(says, (first, second), functools.partial(_splices, size)))
    return leads(search, offerings)


def _in_order(layout: PacketLayout, span: int, order: list[int]) -> tuple[tuple[int, int], ...]:
    start = layout.ciphertext
    blocks = ((start + span * number, start + span * (number + 1)) for number in order)
    return (0, start), *blocks, (start + span * _BLOCKS, layout.end)


def _cut(count: int, span: int, layout: PacketLayout) -> Changes:
    for cut in itertools.combinations(range(_BLOCKS), count):
        kept = [number for number in range(_BLOCKS) if number not in cut]
        yield f"only the ciphertext's blocks {kept} kept", layout.change(*_in_order(layout, span, kept))


def _swap(span: int, layout: PacketLayout) -> Changes:
    for order in map(list, itertools.permutations(range(_BLOCKS))):
        yield f"the ciphertext's blocks in the order {order}", layout.change(*_in_order(layout, span, order))


def _repeat(span: int, layout: PacketLayout) -> Changes:
    for number, more in itertools.product(range(_BLOCKS), (1, 2)):
        order = sorted([*range(_BLOCKS), *[number] * more])
        yield f"the ciphertext's blocks repeated as {order}", layout.change(*_in_order(layout, span, order))


def _splices(size: int, layout: PacketLayout) -> Changes:
    """Join the second packet's header to the first one's output, corrected as a whole or half by half."""
    start, end = layout.ciphertext, layout.end
    moved = layout.change((end, end + start), (start, end))
    for count, what in ((1, "the ciphertext"), (2, "the ciphertext's halves")):
        part = size // count
        for turns in itertools.product((None, *_TURNS, ("little", 4 * part)), repeat=count):
            places = zip(range(start, end, part), turns, strict=False)
            rotations = tuple(Rotation(at, part, at, end + at, *turn) for at, turn in places if turn)
            how = " and ".join(f"rotated by {turn[1]} ({turn[0]}-endian)" if turn else "left out" for turn in turns)
            yield f"the difference of the two ciphertexts XORed into {what}: {how}", moved._replace(rotations=rotations)
