"""The probes, a topic to a file. They know a scheme's sizes and what it can do, and nothing of its design."""

from cipherassay.checks.probes import (
    algebra,
    biases,
    blocks,
    boundary,
    cubes,
    differentials,
    inputs,
    integrity,
    keystreams,
    lengths,
    pictures,
    secrecy,
    sparse,
)
from cipherassay.checks.probes.probe import Probe

_TAGS, _STREAM, _AEAD, _IMAGE = ("tag", "digest"), ("keystream",), ("ciphertext",), ("image",)
_KEYED = ("tag", "block", "keystream")
_ANY = (*_KEYED, "digest")
_EVERY = (*_ANY, *_AEAD)

PROBES = [
    Probe("avalanche-matrix", biases.avalanche, "an input bit that flips an output bit too often or too seldom", _ANY),
    Probe("padding", lengths.padding, "zeros or other padding, appended or trimmed", _TAGS),
    Probe("extension", lengths.extension, "a tag that serves as the state for a longer message", _TAGS),
    Probe("exchanged-blocks", blocks.exchanged, "two blocks that can change places", _TAGS),
    Probe("cancelled-blocks", blocks.cancelled, "two equal blocks that can both be replaced", _TAGS),
    Probe("repeated-blocks", blocks.repeated, "blocks that can be appended twice", _TAGS),
    Probe("ignored-bits", inputs.ignored, "bits of the key, the nonce or the message that have no effect", _ANY),
    Probe("cancelling-bits", inputs.cancelling, "two bits of the nonce or the message that undo each other", _ANY),
    Probe("related-keys", inputs.related_keys, "a change of the key that another change undoes", _KEYED),
    Probe("linearity", algebra.linearity, "four outputs whose XOR is predictable", _ANY),
    Probe("differences", algebra.differences, "structure in the difference of two outputs", _ANY),
    Probe("bit-relations", algebra.bit_relations, "linear relations among the bits of one output", _ANY),
    Probe("biased-positions", biases.positions, "a position at which a bit or a byte is biased", _ANY),
    Probe("period", keystreams.period, "a keystream that repeats", _STREAM),
    Probe("nonce-overlap", keystreams.overlap, "one nonce's keystream inside another's", _STREAM),
    Probe("differential-linear", differentials.differential_linear, "a biased parity of a difference", _EVERY, 1 / 2),
    Probe("cube-sums", cubes.cube_sums, "an output bit of low degree in the input", _EVERY, 3 / 8),
    Probe("sparse-collisions", sparse.sparse_collisions, "a change of up to four bits that cancels", _TAGS, 1 / 8),
    Probe("own-constants", sparse.own_constants, "a constant of the code that makes a word drop out", _TAGS, 1 / 64),
    Probe("secrecy", secrecy.secrecy, "a ciphertext that does not look random", _AEAD),
    Probe("changed-bits", integrity.changed, "a flipped bit that decrypt accepts", _AEAD, 1 / 64),
    Probe("wrong-tags", integrity.wrong_tags, "a wrong tag that decrypt accepts under some keys", _AEAD, 1 / 64),
    Probe("changed-lengths", integrity.resized, "cut, extended or moved bytes that decrypt accepts", _AEAD, 1 / 64),
    Probe("periodic-changes", integrity.periodic, "a change in every word that decrypt accepts", _AEAD, 1 / 64),
    Probe("paired-changes", integrity.paired, "two words changed by one, which decrypt accepts", _AEAD, 1 / 16),
    Probe("moved-boundary", boundary.equal_tags, "one tag for two plaintexts and associated data", _AEAD, 3 / 8),
    Probe("permutation-only", pictures.permutation_only, "a ciphertext that keeps the image's histogram", _IMAGE),
    Probe("reused-keystream", pictures.reused_keystream, "one keystream for every plaintext", (*_IMAGE, *_AEAD)),
    Probe("affine", pictures.affine, "a cipher that is affine over XOR or modulo 256", _IMAGE),
    Probe("unmixed-pixels", pictures.unmixed_pixels, "pixels, rows or columns that a change does not reach", _IMAGE),
    Probe("unmixed-channels", pictures.unmixed_channels, "colour channels that do not mix", _IMAGE),
    Probe("weak-key-bits", pictures.weak_key_bits, "a bit of the key that changes too little", _IMAGE, 1),
]
