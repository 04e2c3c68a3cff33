"""A benchmark's memory on the host: its input, and the output that the CPU says is right."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

import numpy as np

from cipherassay.backends import cpu
from cipherassay.backends.cpu.aes import CpuCtr
from cipherassay.checks.speed.workloads import Workload
from cipherassay.errors import Unavailable
from cipherassay.support import buffers
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size

T = TypeVar("T")

TAG_ROOM = 64
"""Slack for an AEAD's tag, so that a target need not grow for it."""

_PAGE = 4096
_COMPARED_AT_ONCE = 1 << 20  # so that NumPy's temporary array stays in the cache


class Room(Generic[T]):
    """Memory that is allocated when it is first needed, and again only to grow."""

    def __init__(self, allocate: Callable[[int], T], slack: int = 0) -> None:
        self._allocate, self._slack = allocate, slack
        self._memory: Any = None

    def __call__(self, size: int) -> T:
        if self._memory is None or size > len(self._memory):
            self._memory = None  # the old goes before the new comes
            self._memory = self._allocate(size + self._slack)
        part: T = self._memory[:size]
        return part


def aligned(size: int) -> ByteArray:
    """Ordinary memory that starts on a page, since a speed depends on where cache lines fall."""
    if hasattr(os, "sysconf") and size > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2:
        raise Unavailable(f"a buffer of {format_size(size)} needs more than half of this machine's memory")
    whole = np.empty(size + _PAGE, np.uint8)
    return whole[-whole.ctypes.data % _PAGE :][:size]


def _noise(size: int) -> ByteArray:
    """Random input, because constant input would flatter table look-ups."""
    data, cipher = aligned(size), CpuCtr(bytes(16), bytes(8))
    in_shares(lambda share: cipher.keystream(data[share].size, share.start, out=data[share]), size)
    return data


class Host:
    def __init__(self) -> None:
        self.source = Room(_noise)
        self.target, self._expected = Room(aligned, TAG_ROOM), Room(aligned, TAG_ROOM)

    def expected(self, workload: Workload, size: int) -> ByteArray:
        """What the CPU makes of the first `size` bytes of the source. It is valid until the next call."""
        source, target = workload.accepted(self.source(size)), self._expected(workload.target_size(size))
        keyed = workload.prepare_reference()
        if not workload.divisible:
            return buffers.view(workload.run(keyed, source, target))
        in_shares(lambda share: workload.run_share(keyed, source, target, share), size)  # OpenSSL would take one core
        return target


def in_shares(work: Callable[[slice], T], size: int) -> list[T]:
    """`work` on consecutive parts of `size` bytes, on as many threads as the CPU kernels would use."""
    if (threads := cpu.threads(size)) == 1:
        return [work(slice(0, size))]
    bounds = [*(size * thread // threads // _PAGE * _PAGE for thread in range(threads)), size]
    return list(_pool(threads).map(work, map(slice, bounds, bounds[1:])))


@functools.cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, "cipherassay-bench")


def wipe(target: ByteArray) -> None:
    """So that an earlier, right result cannot pass for the next one."""
    in_shares(lambda share: target[share].fill(0), target.size)


def check(name: str, got: ByteArray, expected: ByteArray) -> None:
    """Compare every byte."""

    def same(share: slice) -> bool:
        left, right = got[share], expected[share]
        parts = (slice(start, start + _COMPARED_AT_ONCE) for start in range(0, left.size, _COMPARED_AT_ONCE))
        return all(np.array_equal(left[part], right[part]) for part in parts)

    if got.size != expected.size or not all(in_shares(same, got.size)):
        raise Unavailable(f"{name} does not give the output that the CPU computed for it, so it was not timed")
