"""The structural probes, a topic to a file. They know a scheme's sizes and nothing else about it."""

from cipherassay.checks.probes import algebra, biases, blocks, inputs, keystreams, lengths
from cipherassay.checks.probes.probe import Probe

_MAC, _CIPHER = ("tag",), ("keystream",)

PROBES = [
    Probe("avalanche-matrix", biases.avalanche, "an input bit that flips an output bit too often or too seldom"),
    Probe("padding", lengths.padding, "zeros or other padding, appended or trimmed", _MAC),
    Probe("extension", lengths.extension, "a tag that serves as the state for a longer message", _MAC),
    Probe("exchanged-blocks", blocks.exchanged, "two blocks that can change places", _MAC),
    Probe("cancelled-blocks", blocks.cancelled, "two equal blocks that can both be replaced", _MAC),
    Probe("repeated-blocks", blocks.repeated, "blocks that can be appended twice", _MAC),
    Probe("ignored-bits", inputs.ignored, "bits of the key, the nonce or the message that have no effect"),
    Probe("cancelling-bits", inputs.cancelling, "two bits of the nonce or the message that undo each other"),
    Probe("related-keys", inputs.related_keys, "a change of the key that another change undoes"),
    Probe("linearity", algebra.linearity, "four outputs whose XOR is predictable"),
    Probe("differences", algebra.differences, "structure in the difference of two outputs"),
    Probe("bit-relations", algebra.bit_relations, "linear relations among the bits of one output"),
    Probe("biased-positions", biases.positions, "a position at which a bit or a byte is biased"),
    Probe("period", keystreams.period, "a keystream that repeats", _CIPHER),
    Probe("nonce-overlap", keystreams.overlap, "one nonce's keystream inside another's", _CIPHER),
]
