"""Speed by size, with all the schemes timed side by side in one process."""

import dataclasses
import functools
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from cipherassay.assay.evaluate.rows import ResultRow
from cipherassay.assay.evaluate.subjects import Participant, Step
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.timings import END_TO_END, KERNEL, Effort, Timing
from cipherassay.checks.speed.workloads import Workload
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.support.parsing import format_size

_SIZES = {"cpu": [64 << 2 * step for step in range(8)], "cuda": [4096 << 2 * step for step in range(9)]}
_EFFORT = Effort(samples=9, seconds=0.1)
_LEAST_IMAGE = 64 * 64
_CALLS = 6  # the fewest for one size: three to check the output, and three samples
_NOISY = 0.2  # between the quartiles, as a share of the median


def step(subjects: Sequence[Participant], seconds: float) -> Step:
    key = ("speed", seconds, *(f"{each.name}: {each.identity}" for each in subjects))
    anyone = subjects[0] if all(each.identity for each in subjects) else dataclasses.replace(subjects[0], identity="")
    return Step(anyone, key, functools.partial(_measure, subjects, seconds))


def timings(outcome: dict[str, Any]) -> list[Timing]:
    return [Timing(**fields) for fields in outcome["timings"]]


def entries(name: str, rows: Sequence[Timing]) -> Iterator[ResultRow]:
    """A check's name ends with the message's size in bytes."""
    own = [row for row in rows if row.scheme == name]
    for row in own:
        speeds = [row.bytes / sample / 1e6 for sample in row.samples]
        yield ResultRow(
            name, f"speed-{row.bytes}", value=1e3 * row.gb_per_s, sd=statistics.stdev(speeds), n=len(speeds)
        )
    for row in own:
        if row.cycles_per_byte is not None:
            yield ResultRow(name, f"cycles-per-byte-{row.bytes}", value=row.cycles_per_byte, n=len(row.samples))


def _measure(subjects: Sequence[Participant], seconds: float, _: Function) -> dict[str, Any]:
    """Each scheme's sizes end where the next would take it over `seconds` in all."""
    backend = "cuda" if any(each.on_gpu and not each.baseline for each in subjects) else "cpu"
    left, notes = {}, []
    for subject in subjects:
        spec = subject.spec.preferring(backend) if subject.baseline else subject.spec
        workload = Workload.of(spec, subject.name, checked=False)
        if workload.function.scheme.backend != backend:
            notes.append(f"{subject.name}: left out its speed, since it does not run on the {backend} backend.")
            continue
        if workload.record_size:
            notes.append(f"{subject.name}: its speed is for many messages of {format_size(workload.record_size)}.")
        left[subject.name] = workload
    scale = max(each.function.planes for each in left.values())
    measure = _bench(backend, whole_calls=not all(each.function.builtin for each in left.values()))
    rows: list[Timing] = []
    least = _LEAST_IMAGE if subjects[0].kind == "image cipher" else 0
    for size in (scale * size for size in _SIZES[backend] if size >= least):
        for name in list(left):
            own = [row.seconds for row in rows if row.scheme == name]
            growth = min(4, own[-1] / own[-2]) if len(own) > 1 else 1
            if own and _CALLS * (sum(own) + growth * own[-1]) > seconds:
                del left[name]
                notes.append(f"{name}: left out its speed from {format_size(size)} on, to save time. `bench` gives it.")
        rows += measure([each for each in left.values() if _takes(each, size)], size)
    if rows and statistics.mean(row.spread > _NOISY for row in rows) > 1 / 4:
        notes.append("The timings vary a lot, so the machine was busy. Run it again with --fresh before quoting them.")
    return {"timings": [dataclasses.asdict(row) for row in rows], "notes": notes}


def _bench(backend: str, *, whole_calls: bool) -> Any:
    if backend == "cpu":
        return functools.partial(CpuBench(_EFFORT).measure, modes=[END_TO_END])
    from cipherassay.checks.speed.gpu import GpuBench

    return functools.partial(GpuBench(_EFFORT, whole_calls=whole_calls).measure, modes=[KERNEL])


def _takes(workload: Workload, size: int) -> bool:
    """An image cipher, for one, may take only some sizes."""
    function = workload.function
    if size < workload.unit or function.builtin:
        return size >= workload.unit
    try:
        with function.guard(size):
            getattr(workload.prepare_reference(), function.operation)(bytes(workload.usable(size)))
    except SchemeFault:
        return False
    return True
