"""The inputs that the long searches vary. Each starts as zeros, where carries and products are fewest."""

from typing import NamedTuple

from cipherassay.checks.probes.oracle import Oracle, Query


class VariedInput(NamedTuple):
    """One part of a query, which may be varied under one key without misuse."""

    base: Query
    part: str

    @property
    def size(self) -> int:
        return len(getattr(self.base, self.part))

    def __str__(self) -> str:
        return f"the {self.size}-byte {self.part}"


def varied_inputs(oracle: Oracle, message_sizes: tuple[int, ...]) -> list[VariedInput]:
    """List the inputs to vary: any nonce, and the message in each of these sizes unless that repeats a nonce."""
    nonce = bytes(oracle.nonce_size)
    taken = tuple(dict.fromkeys(map(oracle.function.fitted, message_sizes)))
    sizes = (taken if oracle.any_length else (oracle.answer_size,)) if oracle.reads_message else ()
    messages = [] if oracle.nonce_is_once else [VariedInput(Query(nonce, bytes(size)), "message") for size in sizes]
    return [VariedInput(Query(nonce, bytes(min(sizes, default=0))), "nonce"), *messages] if nonce else messages
