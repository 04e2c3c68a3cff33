"""ParallelHash on every path, against NIST's samples and the reference."""

import json

import pytest
from strategies import noise

from cipherassay import scheme
from cipherassay.backends.cpu import keccak as cpu_keccak
from cipherassay.support.locations import root
from reference import keccak

SAMPLES = json.loads((root() / "reference" / "vectors" / "parallelhash.json").read_bytes())["cases"]


@pytest.mark.sanitized
@pytest.mark.parametrize("case", SAMPLES, ids=lambda case: case["digest"][:8])
def test_nists_samples(make_scheme, case):
    strength, size, text = case["strength"], case["block_size"], case["customization"]
    message = bytes(16 * block + byte for block in range(case["blocks"]) for byte in range(size))
    function = make_scheme(f"parallelhash{strength}", block_size=size, customization=text)
    assert function.digest(message).hex() == case["digest"]
    assert keccak.parallel_hash(strength, message, size, 2 * strength, text.encode()).hex() == case["digest"]


def test_nists_sample_of_cshake():
    answer = "c1c36925b6409a04f1b504fcbca9d82b4017277cb5ed2b2065fc1d3814d5aaf5"
    assert keccak.cshake(128, bytes(range(4)), 256, S=b"Email Signature").hex() == answer


@pytest.mark.parametrize(("strength", "block_size", "digest_size"), [(128, 168, 32), (256, 1, 5), (256, 257, 200)])
def test_messages_that_end_around_a_block(make_scheme, strength, block_size, digest_size):
    text = noise(300)  # longer than the rate
    function = make_scheme(
        f"parallelhash{strength}", block_size=block_size, digest_size=digest_size, customization=text
    )
    messages = [noise(length) for length in (0, block_size - 1, block_size, block_size + 1, 9 * block_size + 1)]
    answers = [keccak.parallel_hash(strength, message, block_size, 8 * digest_size, text) for message in messages]
    assert list(map(function.digest, messages)) == list(map(bytes, function.digest_many(messages))) == answers


def test_input_in_pieces(make_scheme, monkeypatch):
    pieces = [noise(length) for length in (0, 1, 99, 100, 30, 30, 30, 1010, 2550)]
    answers = [scheme("parallelhash128", block_size=100).digest(b"".join(pieces[: end + 1])) for end in range(9)]
    monkeypatch.setattr(cpu_keccak, "_LEAF_DIGESTS", 7 * 32)
    message = make_scheme("parallelhash128", block_size=100).start()
    for piece, answer in zip(pieces, answers, strict=True):
        message.update(piece)
        assert message.finalize() == answer


def test_a_block_larger_than_any_memory():
    assert scheme("parallelhash128", block_size=2**60).digest(b"abc") == keccak.parallel_hash(128, b"abc", 2**60, 256)
