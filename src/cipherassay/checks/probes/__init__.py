"""The structural probes, a topic to a file. They know a scheme's sizes and nothing else about it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from cipherassay.checks.probes import algebra, biases, blocks, inputs, keystreams, lengths
from cipherassay.checks.probes.search import Lead, Search


class Probe(NamedTuple):
    leads: Callable[[Search], Iterator[Lead]]
    looks_for: str
    outputs: tuple[str, ...] = ("tag", "keystream")


_MAC, _CIPHER = ("tag",), ("keystream",)

PROBES = {
    "avalanche-matrix": Probe(biases.avalanche, "an input bit that flips an output bit too often or too seldom"),
    "padding": Probe(lengths.padding, "zeros or other padding, appended or trimmed", _MAC),
    "extension": Probe(lengths.extension, "a tag that serves as the state for a longer message", _MAC),
    "exchanged-blocks": Probe(blocks.exchanged, "two blocks that can change places", _MAC),
    "cancelled-blocks": Probe(blocks.cancelled, "two equal blocks that can both be replaced", _MAC),
    "repeated-blocks": Probe(blocks.repeated, "blocks that can be appended twice", _MAC),
    "ignored-bits": Probe(inputs.ignored, "bits of the key, the nonce or the message that have no effect"),
    "cancelling-bits": Probe(inputs.cancelling, "two bits of the nonce or the message that undo each other"),
    "related-keys": Probe(inputs.related_keys, "a change of the key that another change undoes"),
    "linearity": Probe(algebra.linearity, "four outputs whose XOR is predictable"),
    "differences": Probe(algebra.differences, "structure in the difference of two outputs"),
    "bit-relations": Probe(algebra.bit_relations, "linear relations among the bits of one output"),
    "biased-positions": Probe(biases.positions, "a position at which a bit or a byte is biased"),
    "period": Probe(keystreams.period, "a keystream that repeats", _CIPHER),
    "nonce-overlap": Probe(keystreams.overlap, "one nonce's keystream inside another's", _CIPHER),
}
