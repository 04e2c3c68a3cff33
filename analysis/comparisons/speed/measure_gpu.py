"""Times the schemes on the GPU, and on the CPU of its host."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from analysis import script
from analysis.comparisons.speed.measure import (
    DKEMAS,
    GPU_CIPHERS,
    GPU_MACS,
    PLAIN_LISTING,
    TRANSFERRED_PART,
    BenchSettings,
    cpu_rows,
    image_sizes,
    save,
)
from cipherassay.backends import cpu, cuda
from cipherassay.checks.speed import calls
from cipherassay.checks.speed.host import Host
from cipherassay.checks.speed.timings import END_TO_END, KERNEL, MODES, ORDINARY, PINNED, Timing
from cipherassay.checks.speed.workloads import Workload, builtin_specs
from cipherassay.report import records
from cipherassay.schemes.builtin import BUILTINS
from cipherassay.schemes.spec import Spec

BATCHES = {"dkema": 1 << 10, "essence": 256 << 10}
"""The bytes for each key: a short message, and a grey image of 512 x 512."""

CALL_SIZES = (8 << 10, 64 << 10, 1 << 20, 32 << 20, 256 << 20)


def on_gpu(rows: Path, bench: dict[str, Any], profile: str) -> None:
    """Time the GPU and the CPU of its own host, so that no ratio mixes machines."""
    from cryptography.hazmat.backends.openssl import backend as openssl

    from cipherassay.backends.cuda import build

    settings, host = BenchSettings(**bench), Host()
    on_host = cpu_rows(settings, host, settings.largest, [])
    save(rows, itertools.chain(_gpu_rows(settings, host), on_host, _call_rows(settings, host)))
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
    """Time batches and single calls. These come last, since they load other libraries for the GPU."""
    for spec, size in BATCHES.items():
        both = [Workload.of(Spec(spec, backend=backend)) for backend in ("cpu", "cuda")]
        yield from calls.batches(both, size, cpu.threads(), settings.effort, host)
    macs = [Workload.of(Spec(spec, backend="cuda")) for spec in (*DKEMAS, PLAIN_LISTING)]
    for size in (size for size in CALL_SIZES if size <= settings.largest):
        yield from calls.device_calls(macs, size, settings.effort, host)


if __name__ == "__main__":
    script.run(on_gpu)
