"""The probes, a topic to a file. They know a scheme's sizes and what it can do, and nothing of its design."""

from cipherassay.checks.probes import (
    algebra,
    biases,
    blocks,
    boundary,
    closest_pair,
    cubes,
    differentials,
    inputs,
    integrity,
    keystreams,
    lengths,
    pictures,
    rearranged,
    secrecy,
    sparse,
)
from cipherassay.checks.probes.probe import KeyBitsProbe, Probe
from cipherassay.checks.probes.recovery.check import RecoveryProbe

_TAGS, _STREAM, _AEAD, _IMAGE = ("tag", "digest"), ("keystream",), ("ciphertext",), ("image",)
_KEYED = ("tag", "block", "keystream")
_ANY = (*_KEYED, "digest")
_EVERY = (*_ANY, *_AEAD)

PROBES = [
    Probe("avalanche-matrix", _ANY, 18000, biases.avalanche, "an input bit that flips an output bit unevenly"),
    Probe("padding", _TAGS, 1200, lengths.padding, "zeros or other padding, appended or trimmed"),
    Probe("extension", _TAGS, 10, lengths.extension, "a tag that serves as the state for a longer message"),
    Probe("exchanged-blocks", _TAGS, 1400, blocks.exchanged, "two blocks that can change places"),
    Probe("cancelled-blocks", _TAGS, 1400, blocks.cancelled, "two equal blocks that can both be replaced"),
    Probe("repeated-blocks", _TAGS, 1400, blocks.repeated, "blocks that can be appended twice"),
    Probe("ignored-bits", _ANY, 3400, inputs.ignored, "bits of the key, nonce or message that have no effect"),
    Probe("cancelling-bits", _ANY, 2000, inputs.cancelling, "two bits of nonce or message that undo each other"),
    Probe("related-keys", _KEYED, 2000, inputs.related_keys, "a change of the key that another change undoes"),
    Probe("linearity", _ANY, 7000, algebra.linearity, "four outputs whose XOR is predictable"),
    Probe("differences", _ANY, 2300, algebra.differences, "structure in the difference of two outputs"),
    Probe("bit-relations", _ANY, 1300, algebra.bit_relations, "linear relations among the bits of one output"),
    Probe("biased-positions", _ANY, 1300, biases.positions, "a position at which a bit or a byte is biased"),
    Probe("period", _STREAM, 100, keystreams.period, "a keystream that repeats"),
    Probe("nonce-overlap", _STREAM, 200, keystreams.overlap, "one nonce's keystream inside another's"),
    Probe("differential-linear", _EVERY, 2000, differentials.differential_linear, "a biased XOR of changes", 1 / 2),
    Probe("cube-sums", _EVERY, 2000, cubes.cube_sums, "an output bit of low degree in the input", 3 / 8),
    Probe("sparse-collisions", _TAGS, 2000, sparse.sparse_collisions, "up to four flipped bits that cancel", 1 / 8),
    Probe("own-constants", _TAGS, 30, sparse.own_constants, "a constant of the code that cancels a word", 1 / 64),
    Probe("secrecy", _AEAD, 7000, secrecy.secrecy, "a ciphertext that does not look random"),
    Probe("changed-bits", _AEAD, 2200, integrity.changed_bits, "a flipped bit that decrypt accepts", 1 / 64),
    Probe("wrong-tags", _AEAD, 300, integrity.wrong_tags, "a wrong tag that some keys accept", 1 / 64),
    Probe("changed-lengths", _AEAD, 800, integrity.changed_lengths, "accepted cuts, extensions or moves", 1 / 64),
    Probe("periodic-changes", _AEAD, 4600, integrity.periodic_changes, "an accepted change in every word", 1 / 64),
    Probe("paired-changes", _AEAD, 2300, integrity.paired_changes, "an accepted change of two words by one", 1 / 16),
    Probe(
        "short-inputs",
        ("tag", *_AEAD),
        200,
        integrity.short_inputs,
        "an accepted input that is shorter than a tag",
        offers=True,
        expects_faults=True,
    ),
    Probe("verification", ("tag",), 4000, integrity.by_verify, "a wrong tag that verify accepts", 1 / 64, offers=True),
    Probe("moved-blocks", _AEAD, 1000, rearranged.moved_blocks, "accepted cuts, swaps or repeats of blocks", 1 / 128),
    Probe("spliced-messages", _AEAD, 1000, rearranged.spliced, "a tag that moves to another nonce", 1 / 128),
    Probe("moved-boundary", _AEAD, 5000, boundary.equal_tags, "one tag for two splits of the input", 3 / 8),
    RecoveryProbe("recovery", _IMAGE, 0),
    Probe("permutation-only", _IMAGE, 10, pictures.permutation_only, "a ciphertext with the image's histogram"),
    Probe("reused-keystream", _IMAGE + _AEAD, 10, pictures.reused_keystream, "one keystream for every plaintext"),
    Probe("affine", _IMAGE, 20, pictures.affine, "a cipher that is affine over XOR or modulo 256"),
    Probe("unmixed-pixels", _IMAGE, 30, pictures.unmixed_pixels, "pixels, rows or columns that a change misses"),
    Probe("unmixed-decryption", _IMAGE, 30, pictures.unmixed_decryption, "a change that decrypt does not spread"),
    Probe("closest-pair", _IMAGE, 16, closest_pair.closest_pair, "two of many images with close ciphertexts", 1 / 4),
    Probe("unmixed-channels", _IMAGE, 20, pictures.unmixed_channels, "colour channels that do not mix"),
    KeyBitsProbe("weak-key-bits", _IMAGE, 16, pictures.weak_key_bits, "a bit of the key that changes too little", 1),
]
