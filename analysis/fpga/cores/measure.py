"""Simulates the cores, to learn whether they compute AES-GCM, and in how many cycles."""

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from analysis import script
from analysis.fpga.hardware import VARIANTS, Variant, designs
from analysis.fpga.hardware.simulation import Bench
from analysis.fpga.hardware.traffic import BLOCK, Answer, Message, answers, beats
from cipherassay.report import records
from cipherassay.support import files
from cipherassay.support.locations import root
from cipherassay.support.trials import draw

Case = tuple[Message, Answer]
Vector = dict[str, str]


def nist_vectors() -> list[Vector]:
    return list(json.loads((root() / "reference" / "vectors" / "aes-gcm.json").read_bytes()))


def nist_script(vector: Vector) -> list[Case | bytes]:
    """Make a script that loads a vector's key and runs it both ways. One with no plaintext must be refused."""
    key, iv, aad, ciphertext, tag = (bytes.fromhex(vector[name]) for name in ("key", "iv", "aad", "ciphertext", "tag"))
    decrypting = Message(iv, aad, ciphertext, tag)
    if vector["plaintext"] is None:
        return [key, (decrypting, Answer(encrypting(key, iv, aad, ciphertext)[1].text))]
    plaintext = bytes.fromhex(vector["plaintext"])
    sealed, opened = Answer(ciphertext, tag), Answer(plaintext, authentic=True)
    return [key, (Message(iv, aad, plaintext), sealed), (decrypting, opened)]


def encrypting(key: bytes, iv: bytes, aad: bytes, plaintext: bytes) -> Case:
    sealed = AESGCM(key).encrypt(iv, plaintext, aad)
    return Message(iv, aad, plaintext), Answer(sealed[:-BLOCK], sealed[-BLOCK:])


def openssl_cases(key: bytes, seed: int, trial: int) -> list[Case]:
    """Make three cases of a random message: encrypted, decrypted, and decrypted with one bit of its tag wrong."""
    aad_size, text_size, bit = draw(seed, "fpga/sizes", 3, trial)
    sizes = {"iv": 12, "aad": aad_size % 40, "text": text_size % 80}
    iv, aad, plaintext = (draw(seed, f"fpga/{what}", size, trial) for what, size in sizes.items())
    message, sealed = encrypting(key, iv, aad, plaintext)
    genuine = Message(iv, aad, sealed.text, sealed.tag)
    forged = replace(genuine, tag=(int.from_bytes(sealed.tag) ^ 1 << bit % 128).to_bytes(BLOCK))
    return [(message, sealed), (genuine, Answer(plaintext, authentic=True)), (forged, Answer(plaintext))]


def run(bench: Bench, script: Iterable[Case | bytes], stalls: bytes = b"") -> tuple[int, int, list[int]]:
    """Run a script of cases and keys. Return the number of cases, how many came out right, and each tag's cycle."""
    script = list(script)
    outputs = bench.run(beats(item if isinstance(item, bytes) else item[0] for item in script), stalls).outputs
    wanted = [item[1] for item in script if not isinstance(item, bytes)]
    right = sum(got == want for got, want in zip(answers(outputs), wanted, strict=False))
    return len(wanted), right, [output.cycle for output in outputs if output.tag]


def measure(
    checks: Path, cycles: Path, variants: list[str], seed: int, messages: int, long_blocks: int, profile: str
) -> None:
    vectors = nist_vectors()
    key, stalls = bytes.fromhex(vectors[0]["key"]), draw(seed, "fpga/stalls", 1009)
    lengths = sorted({0, 1, 4, 8, 16, min(64, long_blocks), long_blocks})
    checked, timed = [], []
    for variant in (Variant(*name.split("/")) for name in variants):
        bench = Bench(designs.build(variant, key if variant.has_key else None))
        usable = vectors[:1] if variant.has_key else vectors  # each vector has a key of its own
        scripts: dict[str, tuple[list[Case | bytes], bytes]] = {
            "nist": ([item for vector in usable for item in nist_script(vector)], b""),
            "stalled": ([key, *(case for n in range(messages) for case in openssl_cases(key, seed, n))], stalls),
            "full-rate": (
                [key, *(encrypting(key, n.to_bytes(12), b"", draw(seed, "fpga/long", BLOCK * n)) for n in lengths)],
                b"",
            ),
        }
        results = {name: run(bench, *script) for name, script in scripts.items()}
        checked += [(variant, name, total, right) for name, (total, right, _) in results.items()]
        gaps = (later - earlier for earlier, later in pairwise(results["full-rate"][2]))
        latency = _latency(bench, key)
        timed += [(variant, blocks, gap, latency) for blocks, gap in zip(lengths[1:], gaps, strict=True)]
    files.write_rows(checks, ["core", "check", "messages", "right"], checked)
    files.write_rows(cycles, ["core", "blocks", "cycles", "latency"], timed)
    for record in (checks, cycles):
        stamp(record, profile, seed, whole=len(variants) == len(VARIANTS))


def _latency(bench: Bench, key: bytes) -> int:
    """Count the cycles from a block going in to its coming out. A long header keeps it clear of the key's set-up."""
    trace = bench.run(beats([key, Message(bytes(12), bytes(48 * BLOCK), bytes(2 * BLOCK))]))
    return trace.outputs[0].cycle - trace.accepted[-3]


def stamp(record: Path, profile: str, seed: int, *, whole: bool) -> None:
    """Make a result a record if it is `whole`, so that `publish` never replaces a record with a part of one."""
    if not whole:
        records.provenance_file(record).unlink(missing_ok=True)
        return
    command = f"cipherassay reproduce fpga --profile {profile}"
    records.stamp(record, command=command, kernels=["kernels/fpga/*.py"], packages=["amaranth"], seed=seed)


if __name__ == "__main__":
    script.run(measure)
