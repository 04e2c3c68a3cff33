"""Times the schemes on the CPU, and says which schemes and sizes are compared."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from analysis import script
from cipherassay.backends import cpu
from cipherassay.checks.speed import timings
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.host import Host
from cipherassay.checks.speed.timings import KERNEL, Effort, Timing
from cipherassay.checks.speed.workloads import Workload, builtin_specs
from cipherassay.report import claims
from cipherassay.schemes.spec import Spec
from cipherassay.support import files

DKEMAS = ("dkema", "dkema-listing")
PLAIN_LISTING = "dkema-listing[kernel=plain]"
CHAINED_MACS = ("hmac-sha256", "aes-cmac")
GPU_MACS = (*DKEMAS, PLAIN_LISTING, "aes-gmac", "poly1305")
GPU_CIPHERS = ("essence", "aes-ecb", "aes-ctr", "chacha20")
KEYSTREAMS = ("essence[output=keystream]", "aes-ctr[output=keystream]")


TRANSFERRED_PART = 8
"""The largest size is divided by this for the end-to-end timings, since the bus is slow and at full speed by then."""


@dataclass(frozen=True)
class BenchSettings:
    """The configuration's section `bench`."""

    sizes: list[int]
    largest: int
    variants: list[str]
    cpu_size: int
    cpu_largest: int
    samples: int
    seconds: float
    patience: int = timings.PATIENCE

    @property
    def effort(self) -> Effort:
        return Effort(self.samples, self.seconds, patience=self.patience * self.seconds)

    def up_to(self, largest: int) -> list[int]:
        """List the sizes up to `largest`. That comes first, so that memory is allocated once."""
        return sorted({largest, *(size for size in self.sizes if size < largest)}, reverse=True)


def image_sizes() -> dict[int, int]:
    """The bytes of each of ESSENCE's colour images, by its side."""
    return {side: 3 * side * side for side in claims.load("essence")["table3"].values["sides"]}


def on_cpu(rows: Path, schemes: list[str], bench: dict[str, Any]) -> None:
    settings = BenchSettings(**bench, patience=1)  # these timings are no record, so a busy machine is not waited for
    save(rows, cpu_rows(settings, Host(), settings.cpu_largest, schemes))


def save(path: Path, rows: Iterable[Timing]) -> None:
    """Save the timings. Each is also printed as it comes, so that the job's log shows how far a failed run got."""
    start, done = time.monotonic(), []
    for row in rows:
        elapsed = time.monotonic() - start
        print(f"{elapsed:5.1f} s", row.scheme, row.backend, row.mode, row.bytes, f"{row.gb_per_s:.4g} GB/s", flush=True)
        done.append(row)
    files.write(path, timings.to_json(done))


def _on_cpu(*specs: str) -> list[Workload]:
    return [Workload.of(Spec(spec)) for spec in dict.fromkeys(specs)]


def cpu_rows(settings: BenchSettings, host: Host, largest: int, users: list[str]) -> Iterator[Timing]:
    bench = CpuBench(settings.effort, host)
    core_counts = sorted({1, cpu.threads()})

    for size in settings.up_to(largest):
        for cores in core_counts:
            yield from bench.measure(_on_cpu(*DKEMAS), size, [KERNEL], cores)

    users_macs = [subject for subject in _on_cpu(*users) if subject.operation == "tag"]
    for size in settings.up_to(settings.cpu_largest):
        slow = users_macs if size < settings.cpu_size else []  # they may be plain Python
        yield from bench.measure(_on_cpu(*CHAINED_MACS, "aes-gmac", "aes-ctr") + slow, size, [KERNEL])
    if largest // TRANSFERRED_PART > settings.cpu_largest:  # a GPU gains on long messages, so its rivals get one too
        yield from bench.measure(_on_cpu(*CHAINED_MACS), largest // TRANSFERRED_PART, [KERNEL])
    for cores in core_counts:
        yield from bench.measure(_on_cpu("essence"), settings.cpu_largest, [KERNEL], cores)
    if cpu.path() != cpu.PATHS[0]:  # the nearest thing to the paper's CPU baseline
        with cpu.forced(cpu.PATHS[0]):
            yield from bench.measure(_on_cpu(*DKEMAS), settings.cpu_largest, [KERNEL])

    everything = _on_cpu(*builtin_specs("cpu"), *KEYSTREAMS, *users)
    yield from bench.measure(everything, settings.cpu_size, ceilings=True)


if __name__ == "__main__":
    script.run(on_cpu)
