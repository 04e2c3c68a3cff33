"""Which schemes are timed at which sizes. The library's `bench` does the timing."""

import itertools
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cipherassay.backends import cpu, cuda
from cipherassay.checks.speed import calls, timings
from cipherassay.checks.speed.cpu import CpuBench
from cipherassay.checks.speed.host import Host
from cipherassay.checks.speed.timings import END_TO_END, KERNEL, MODES, ORDINARY, PINNED, Effort, Timing
from cipherassay.checks.speed.workloads import Workload, builtin_specs
from cipherassay.report import claims, records
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.spec import Spec
from cipherassay.support import files

DKEMAS = ("dkema", "dkema-listing")
PLAIN_LISTING = "dkema-listing[kernel=plain]"
CHAINED_MACS = ("hmac-sha256", "aes-cmac")
GPU_MACS = (*DKEMAS, PLAIN_LISTING, "aes-gmac", "poly1305")
GPU_CIPHERS = ("essence", "aes-ecb", "aes-ctr", "chacha20")
KEYSTREAMS = ("essence[output=keystream]", "aes-ctr[output=keystream]")

BATCHES = {"dkema": 1 << 10, "essence": 256 << 10}
"""The bytes for each key: a short message, and a grey image of 512 x 512."""

CALL_SIZES = (8 << 10, 64 << 10, 1 << 20, 32 << 20, 256 << 20)

TRANSFERRED_PART = 8
"""All schemes are compared end to end on this part of the largest size. The bus is level by then, and far slower."""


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

    @property
    def effort(self) -> Effort:
        return Effort(self.samples, self.seconds)

    def up_to(self, largest: int) -> list[int]:
        """The largest comes first, so that memory is allocated once."""
        return sorted({largest, *(size for size in self.sizes if size < largest)}, reverse=True)


def image_sizes() -> dict[int, int]:
    """The bytes of each of ESSENCE's colour images, by its side."""
    return {side: 3 * side * side for side in claims.load("essence")["table3"].values["sides"]}


def compile_kernels(built: Path, threads: int) -> None:
    """Fill the library's cache for this GPU, with the compilers side by side."""
    from cipherassay.backends.cuda import build, device

    cuda.require()
    architecture = device.current().architecture
    with ThreadPoolExecutor(threads) as pool:
        cubins = pool.map(lambda name: build.build(name, architecture).name, build.names())
    files.write(built, "".join(f"{cubin}\n" for cubin in cubins))


def on_cpu(rows: Path, schemes: list[str], bench: dict[str, Any]) -> None:
    settings = BenchSettings(**bench)
    _save(rows, _cpu_rows(settings, Host(), settings.cpu_largest, schemes))


def on_gpu(rows: Path, bench: dict[str, Any], profile: str) -> None:
    """With the CPU of the GPU's own host, so that no ratio mixes machines."""
    from cryptography.hazmat.backends.openssl import backend as openssl

    from cipherassay.backends.cuda import build

    settings, host = BenchSettings(**bench), Host()
    on_host = _cpu_rows(settings, host, settings.largest, [])
    _save(rows, itertools.chain(_gpu_rows(settings, host), on_host, _call_rows(settings, host)))
    kernels = {f"kernels/cuda/{file.name}" for name in build.names() for file in build.sources(name)}
    records.stamp(
        rows,
        command=f"cipherassay reproduce dkema essence --profile {profile} --backend cuda --measure-only",
        kernels=[*sorted(kernels), "kernels/cpu/dkema*", "kernels/cpu/essence*"],
        gpu=cuda.describe(),
        versions={"openssl": openssl.openssl_version_text()},
        cpu_path=cpu.path(),
        settings=bench,
    )


def _save(path: Path, rows: Iterable[Timing]) -> None:
    """The job's log gets each row as it comes, so that it shows where the time goes and how far a failed run got."""
    start, done = time.monotonic(), []
    for row in rows:
        elapsed = time.monotonic() - start
        print(f"{elapsed:5.1f} s", row.scheme, row.backend, row.mode, row.bytes, f"{row.gb_per_s:.4g} GB/s", flush=True)
        done.append(row)
    files.write(path, timings.to_json(done))


def _on_cpu(*specs: str) -> list[Workload]:
    return [Workload.of(Spec(spec)) for spec in dict.fromkeys(specs)]


def _gpu_rows(settings: BenchSettings, host: Host) -> Iterator[Timing]:
    from cipherassay.backends.cuda import device
    from cipherassay.checks.speed.gpu import GpuBench

    bench, gpu = GpuBench(settings.effort, host), device.current()
    lanes = gpu.multiprocessors * gpu.attribute("MAX_THREADS_PER_MULTIPROCESSOR")  # the paper gives each thread a lane
    wide, plain = f"essence[lanes={lanes}]", f"essence[lanes={lanes},kernel=plain]"
    # A hash of one long message is serial, so hashes join through `variants`.
    everything = [name for name in builtin_specs("cuda") if BUILTINS[name].key_size] + [wide]
    largest, images = settings.largest, [size for size in image_sizes().values() if size <= settings.largest]
    sizes, transferred = settings.up_to(largest), largest // TRANSFERRED_PART
    wanted = [
        (KERNEL, [largest], [*everything, plain, *settings.variants]),
        (KERNEL, sizes, [*GPU_MACS, *GPU_CIPHERS]),
        (KERNEL, images, [*GPU_CIPHERS, wide, plain]),
        (END_TO_END, [transferred], everything),
        (END_TO_END, sizes, [*DKEMAS]),
        (END_TO_END, images, ["essence", wide]),
    ]
    modes: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for mode, lengths, specs in wanted:
        for size, spec in itertools.product(lengths, specs):
            modes[size][spec].add(mode)

    for size in sorted(modes, reverse=True):
        only_an_image = size in images and size not in (*sizes, transferred)  # its exhibits need less
        memories = [PINNED] if only_an_image else [PINNED, ORDINARY]
        for spec in modes[size]:
            yield from bench.measure(
                [Workload.of(Spec(spec, backend="cuda"))], size, sorted(modes[size][spec]), memories
            )
        yield from bench.ceilings(size, [KERNEL] if only_an_image else MODES)


def _call_rows(settings: BenchSettings, host: Host) -> Iterator[Timing]:
    """These come last, since they load other libraries for the GPU."""
    for spec, size in BATCHES.items():
        both = [Workload.of(Spec(spec, backend=backend)) for backend in ("cpu", "cuda")]
        yield from calls.batches(both, size, cpu.threads(), settings.effort, host)
    macs = [Workload.of(Spec(spec, backend="cuda")) for spec in (*DKEMAS, PLAIN_LISTING)]
    for size in (size for size in CALL_SIZES if size <= settings.largest):
        yield from calls.device_calls(macs, size, settings.effort, host)


def _cpu_rows(settings: BenchSettings, host: Host, largest: int, users: list[str]) -> Iterator[Timing]:
    bench = CpuBench(settings.effort, host)
    core_counts = sorted({1, cpu.threads()})

    for size in settings.up_to(largest):
        for cores in core_counts:
            yield from bench.measure(_on_cpu(*DKEMAS), size, [KERNEL], cores)

    users_macs = [subject for subject in _on_cpu(*users) if subject.operation == "tag"]
    for size in settings.up_to(settings.cpu_largest):
        slow = users_macs if size < settings.cpu_size else []  # they may be plain Python
        yield from bench.measure(_on_cpu(*CHAINED_MACS, "aes-gmac", "aes-ctr") + slow, size, [KERNEL])
    for cores in core_counts:
        yield from bench.measure(_on_cpu("essence"), settings.cpu_largest, [KERNEL], cores)
    if cpu.path() != cpu.PATHS[0]:  # the nearest thing to the paper's CPU baseline
        with cpu.forced(cpu.PATHS[0]):
            yield from bench.measure(_on_cpu(*DKEMAS), settings.cpu_largest, [KERNEL])

    everything = _on_cpu(*builtin_specs("cpu"), *KEYSTREAMS, *users)
    yield from bench.measure(everything, settings.cpu_size, ceilings=True)
