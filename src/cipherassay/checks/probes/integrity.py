"""Changed packets of random inputs, offered to the scheme's own `decrypt` or `verify`."""

import itertools
from collections.abc import Iterator

from cipherassay.checks.probes.forgery import Addition
from cipherassay.checks.probes.offers import Changes, PacketLayout, leads, of_shapes
from cipherassay.checks.probes.search import Lead, Search
from cipherassay.support.text import counted

_SPANS = (1, 2, 4, 8, 16, 32)


def changed_bits(search: Search) -> Iterator[Lead]:
    return leads(search, of_shapes(search, _single_bits, [(17, 17), (0, 0), (1, 0), (0, 1), (32, 32), (131, 67)]))


def wrong_tags(search: Search) -> Iterator[Lead]:
    """Offer a few wrong tags, each under many keys, since a careless comparison may fail only for some tags."""
    return leads(search, of_shapes(search, _ends_of_tag, [(16, 0)]))


def changed_lengths(search: Search) -> Iterator[Lead]:
    shapes = [(0, 0), (1, 1), (15, 15), (16, 16), (33, 0), (0, 33), (64, 64)]
    return leads(search, of_shapes(search, _other_lengths, shapes))


def periodic_changes(search: Search) -> Iterator[Lead]:
    return leads(search, of_shapes(search, _every_word, [(0, 128), (128, 0), (64, 64), (32, 32)]))


def paired_changes(search: Search) -> Iterator[Lead]:
    return leads(search, of_shapes(search, _two_words, [(32, 0), (0, 32)]))


def by_verify(search: Search) -> Iterator[Lead]:
    """Offer every kind of change to a MAC's `verify`, which may skip a part of the tag or of the message."""
    kinds = _single_bits, _ends_of_tag, _every_word, _two_words, _other_lengths
    return leads(search, [each for kind in kinds for each in of_shapes(search, kind, [(0, 17), (0, 0)])])


def short_inputs(search: Search) -> Iterator[Lead]:
    return leads(search, of_shapes(search, _less_than_tag, [(16, 0), (0, 16)]), short=True)


def _less_than_tag(layout: PacketLayout) -> Changes:
    for size in range(max(1, layout.end - layout.tag)):
        what = f"all of it cut but the first {counted(size, 'byte')} of the tag" if size else "all of it cut away"
        yield what, layout.change((0, layout.ciphertext), (layout.tag, layout.tag + size))


def _single_bits(layout: PacketLayout) -> Changes:
    """Flip each bit of a packet in turn or, in a long packet, one bit of each byte."""
    for byte in range(layout.end):
        for bit in range(8) if layout.end < 128 else [byte % 8]:
            yield f"bit {bit} of {layout.place(byte)} flipped", layout.flipping({byte: 1 << bit})


def _ends_of_tag(layout: PacketLayout) -> Changes:
    for byte in (layout.tag, layout.end - 1) if layout.tag < layout.end else ():
        yield f"{layout.place(byte)} complemented", layout.flipping({byte: 0xFF})
    yield "a tag of zeros", layout.change((0, layout.tag), bytes(layout.end - layout.tag))


def _other_lengths(layout: PacketLayout) -> Changes:
    """Yield changes that add, cut or exchange bytes in each part but the nonce, or that move the parts' boundary."""
    for (name, part), span in itertools.product(list(layout.parts.items())[1:], _SPANS):
        growth, count = span if name == "associated data" else 0, counted(span, "byte")
        for side, at, cut in (("start", part.start, part.start), ("end", part.stop, part.stop - span)):
            for fill, extra in (("zeros", bytes(span)), ("80 and zeros", b"\x80".ljust(span, b"\0"))):
                longer = layout.change((0, at), extra, (at, layout.end), growth=growth)
                yield f"{count} ({fill}) added at the {side} of the {name}", longer
            if span <= len(part):
                shorter = layout.change((0, cut), (cut + span, layout.end), growth=-growth)
                yield f"{count} cut from the {side} of the {name}", shorter
        if 2 * span <= len(part):
            first, second, rest = part.start, part.start + span, part.start + 2 * span
            exchanged = layout.change((0, first), (second, rest), (first, second), (rest, layout.end))
            yield f"the first two {span}-byte blocks of the {name} exchanged", exchanged
    for growth in (*_SPANS, *(-span for span in _SPANS)):
        if layout.associated <= layout.ciphertext + growth <= layout.tag:
            yield f"the end of the associated data moved by {growth:+} bytes", layout.change(growth=growth)


def _every_word(layout: PacketLayout) -> Changes:
    """Yield changes that flip the same bits in every word of one or more parts of the packet."""
    parts = {name: part for name, part in layout.parts.items() if part}
    patterns = {"every bit": b"\xff"} | {
        f"bit {bit} of every {size}-byte word": (1 << bit).to_bytes(size, "little")
        for size in (1, 2, 4, 8, 16)
        for bit in range(8 * size)
        if size <= 4 or bit % 8 in (0, 7)
    }
    for count in range(1, len(parts) + 1):
        for names, (what, pattern) in itertools.product(itertools.combinations(parts, count), patterns.items()):
            masks = {byte: mask for name in names for byte, mask in zip(parts[name], itertools.cycle(pattern))}
            yield f"{what} of the {' and the '.join(names)} flipped", layout.flipping(masks)


def _two_words(layout: PacketLayout) -> Changes:
    """Yield changes of two words by one each, which cancel in a sum or in an XOR of words."""
    for size, order in ((4, "little"), (8, "little"), (4, "big"), (8, "big"), (1, "little")):
        words = range(layout.associated, layout.end - size + 1, size)
        for first, second in itertools.combinations(words, 2):
            if size == 1 and second - first not in _SPANS:
                continue
            where = f"the {size}-byte {order}-endian words at {layout.place(first)} and {layout.place(second)}"
            for a, b in ((1, -1), (1, 1), (-1, 1)):
                additions = Addition(first, size, order, a), Addition(second, size, order, b)
                yield f"{a:+} and {b:+} added to {where}", layout.change()._replace(additions=additions)
