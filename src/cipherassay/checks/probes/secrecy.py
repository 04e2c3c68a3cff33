"""Whether an AEAD's ciphertexts look random while nonces are respected. The plaintext is all zeros."""

from collections.abc import Iterator

from cipherassay.checks.probes import algebra, biases, inputs, keystreams
from cipherassay.checks.probes.lengths import boundaries
from cipherassay.checks.probes.search import Lead, Search

_LONGEST_TAIL = 257


def secrecy(search: Search) -> Iterator[Lead]:
    """The probes of a keystream, with those that give no false leads first."""
    exact = algebra.bit_relations, _tails, inputs.ignored, inputs.cancelling, algebra.differences
    for probe in (*exact, keystreams.period, keystreams.overlap, biases.positions):
        for says, witness in probe(search):
            yield Lead(f"Zeros are encrypted. {says}", witness)


def _tails(search: Search) -> Iterator[Lead]:
    """A last, partial block often has code of its own."""
    for size in (size for size in boundaries(search.reach) if 0 < size <= _LONGEST_TAIL):
        for structure, relation in search.linear([search.query()], range(8 * size - 8, 8 * size)):
            yield Lead(f"The last byte of a {size}-byte ciphertext {structure}.", relation)
