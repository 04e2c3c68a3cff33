"""Cuts data into sequences and tests them on all cores, with only a few in memory at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from cipherassay.checks.batteries.nist.parameters import NistParameters
from cipherassay.checks.batteries.nist.suite import measure, suite
from cipherassay.inputs.captures.capture import Capture
from cipherassay.inputs.streams import Stream
from cipherassay.support.buffers import ByteArray

_BITS_AT_WORK = 1 << 26  # each takes about 20 bytes


def of_capture(capture: Capture, length: int, count: int) -> Iterator[ByteArray]:
    """Up to `count` sequences, end to end."""
    for number in range(count):
        if (bits := _bits(capture, number, length)).size < length:
            bits = np.concatenate([bits, capture.spare_bits])[:length]
        if bits.size < length:
            return
        yield bits


def of_streams(streams: Iterable[Stream], length: int, count: int) -> Iterator[ByteArray]:
    """`count` sequences from the start of each stream."""
    return (_bits(stream, number, length) for stream in streams for number in range(count))


def p_values(
    sequences: Iterable[ByteArray],
    parameters: NistParameters,
    tests: Sequence[int],
    cores: int,
    finished: Callable[[], None] = lambda: None,
) -> NDArray[np.float64]:
    """A row for each sequence. They are made in this thread, so their source need not be safe for threads."""
    every = suite(parameters)
    chosen = [every[number - 1] for number in tests]
    workers = max(1, min(cores, _BITS_AT_WORK // parameters.length))

    def rows() -> Iterator[NDArray[np.float64]]:
        waiting: deque[Future[NDArray[np.float64]]] = deque()
        with ThreadPoolExecutor(workers) as pool:
            for bits in sequences:
                waiting.append(pool.submit(measure, bits, parameters, chosen))
                if len(waiting) >= 2 * workers:
                    yield waiting.popleft().result()
                    finished()
            yield from (each.result() for each in waiting)

    return np.fromiter(rows(), np.dtype((np.float64, (sum(len(test.variants) for test in chosen),))))


def _bits(source: Capture | Stream, number: int, length: int) -> ByteArray:
    """Each byte's highest bit comes first."""
    offset, skip = divmod(number * length, 8)
    return np.unpackbits(source.take(offset, (skip + length + 7) // 8))[skip : skip + length]
