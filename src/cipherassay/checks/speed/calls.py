"""Two more modes, where the cost of a call matters more than that of its bytes. Both use the host's clock."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from cipherassay.backends import cpu
from cipherassay.backends.cuda import device, memory
from cipherassay.backends.cuda.memory import DeviceArray
from cipherassay.checks.speed.cpu import limited_to
from cipherassay.checks.speed.host import Host, check
from cipherassay.checks.speed.timings import BATCH, CALL, ORDINARY, Effort, Timing, by_clock
from cipherassay.checks.speed.workloads import Workload
from cipherassay.support import buffers, provenance
from cipherassay.support.trials import Trials

_BATCH_BYTES, _MOST_KEYS = 64 << 20, 1 << 16
_CHECKED_KEYS = 16

_LIBRARIES: dict[str, Callable[[Any, DeviceArray], object]] = {
    "pycuda.gpuarray": lambda module, data: module.GPUArray((data.size,), np.uint8, gpudata=data.address),
    "cupy": lambda module, data: module.asarray(data),
    "torch": lambda module, data: module.as_tensor(data, device="cuda"),
}


def applies(workload: Workload, mode: str) -> bool:
    function = workload.function
    if mode == CALL:
        return workload.operation == "tag" and function.scheme.backend == "cuda"
    return function.builtin and (workload.operation == "tag" or function.has_keystream)


def batches(workloads: Sequence[Workload], size: int, cores: int, effort: Effort, host: Host) -> list[Timing]:
    """`tag_many` or `keystream_many` in host memory, with `size` bytes for each key. A sample is one key's time."""
    count = max(1, min(_MOST_KEYS, _BATCH_BYTES // size))
    with limited_to(cores):
        calls = [_batch_call(workload, host.source(count * size).reshape(count, size)) for workload in workloads]
        samples = effort.take([by_clock(call) for call in calls])
    return [
        Timing(
            scheme=workload.name,
            backend=workload.function.scheme.backend,
            mode=BATCH,
            bytes=size,
            operation="tag_many" if workload.operation == "tag" else "keystream_many",
            memory=ORDINARY,
            hardware=provenance.processor(),
            path=cpu.path(),
            cores=cores,
        ).sampled(sample / count for sample in taken)
        for workload, taken in zip(workloads, samples, strict=True)
    ]


def _batch_call(workload: Workload, messages: Any) -> Callable[[], Any]:
    """Some of its results are first compared with those of one key at a time."""
    (count, size), scheme, tags = messages.shape, workload.function.scheme, workload.operation == "tag"
    trials = Trials(0, "bench", count)
    keys, nonces = trials.rows("key", workload.key_size), trials.rows("nonce", scheme.nonce_size)
    call = functools.partial(
        scheme.tag_many if tags else scheme.keystream_many, keys, nonces, messages if tags else size
    )
    results = call()
    for index in np.linspace(0, count - 1, min(count, _CHECKED_KEYS), dtype=int):
        keyed = workload.reference.prepare(keys[index], nonces[index])
        alone = keyed.tag(messages[index]) if tags else keyed.keystream(size)
        check(f"{workload.name} in a batch", results[index], buffers.view(alone))
    return call


def device_calls(workloads: Sequence[Workload], size: int, effort: Effort, host: Host) -> list[Timing]:
    """A prepared key's whole `tag` call, on an array of each library that is installed."""
    resident, rows, samplers = memory.upload(host.source(size)), [], []
    with device.current() as gpu:  # PyCUDA makes an array only within a context
        arrays, hardware = dict(_as_each_library(resident)), gpu.describe()["device"]
    row = functools.partial(Timing, backend="cuda", mode=CALL, bytes=size, operation="tag", hardware=hardware)
    for workload in workloads:
        keyed, expected = workload.prepare(), host.expected(workload, size)
        for library, array in arrays.items():
            check(f"{workload.name} on an array of {library}", buffers.view(keyed.tag(array)), expected)
            samplers.append(by_clock(functools.partial(keyed.tag, array)))
            rows.append(row(scheme=workload.name, memory=library))
    return [each.sampled(taken) for each, taken in zip(rows, effort.take(samplers), strict=True)]


def _as_each_library(data: DeviceArray) -> Iterator[tuple[str, object]]:
    for name, wrap in _LIBRARIES.items():
        with contextlib.suppress(ImportError, AssertionError, RuntimeError):  # it is missing, or built without CUDA
            yield name.partition(".")[0], wrap(importlib.import_module(name), data)
