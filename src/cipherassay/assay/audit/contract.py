"""What must be true before any test means anything: the scheme is a function, of the sizes that it declares."""

from cipherassay.assay.audit.report import Subject
from cipherassay.checks.probes.oracle import Oracle, Query
from cipherassay.errors import BadInput
from cipherassay.interface import Aead, kind
from cipherassay.support.trials import draw

SIZES = (1, 0, 2, 15, 16, 17, 31, 32, 33, 63, 64, 65, 1000, 4096, 65537)
_LEAST_KEY_SIZE, _LEAST_TAG_SIZE = 16, 8


def check(oracle: Oracle, seed: int) -> Subject:
    """Raise `BadInput` unless the scheme keeps its contract. `prepare` checks the size of every answer."""
    name = oracle.scheme.name
    key, other_key = (draw(seed, "audit/contract/key", oracle.key_size, trial) for trial in range(2))
    nonce = draw(seed, "audit/contract/nonce", oracle.nonce_size)

    def answers(source: Oracle, key: bytes, sizes: tuple[int, ...]) -> dict[int, bytes]:
        messages = (draw(seed, "audit/contract/message", size * oracle.is_mac) for size in sizes)
        return {
            size: source.ask(key, [Query(nonce, each)], size)[0] for size, each in zip(sizes, messages, strict=True)
        }

    first = answers(oracle, key, SIZES)
    other = answers(oracle, other_key, SIZES)
    if answers(oracle, key, SIZES[::-1]) != first:
        raise BadInput(f"{name} is not deterministic: the same input gave two different {oracle.output}s")
    if answers(oracle.reloaded(), other_key, SIZES) != other:
        raise BadInput(
            f"{name} is not deterministic: a second instance gave another {oracle.output} for the same input"
        )
    if not oracle.is_mac:
        whole = first[max(SIZES)]
        for size in SIZES:
            if first[size] != whole[:size]:
                raise BadInput(
                    f"the keystream of {name} depends on how much is asked for: {size} bytes, or {len(whole)}"
                )
            if oracle.ask(key, [Query(nonce, offset=size)], min(100, len(whole) - size)) != [whole[size : size + 100]]:
                raise BadInput(f"the keystream of {name} from offset {size} is not the rest of that from offset 0")
    return Subject(name, kind(type(oracle.scheme)), oracle.key_size, oracle.nonce_size, oracle.tag_size, _notes(oracle))


def _notes(oracle: Oracle) -> list[str]:
    """Limits that the sizes themselves set. They are the designer's choice, and no findings."""
    notes = []
    if isinstance(oracle.scheme, Aead):
        notes.append("Audited as a MAC of its associated data. Its encryption is not examined.")
    if oracle.key_size < _LEAST_KEY_SIZE:
        notes.append(f"Its key can be found in 2^{8 * oracle.key_size} tries, whatever the design.")
    if 0 < oracle.tag_size < _LEAST_TAG_SIZE:
        notes.append(f"One guess in 2^{8 * oracle.tag_size} is a valid tag, whatever the design.")
    if not (oracle.is_mac or oracle.nonce_size):
        notes.append("It takes no nonce, so a key may encrypt only one message.")
    return notes
