"""The verdicts on the paper's speeds. Another machine cannot contradict them, so the notes compare."""

from collections.abc import Iterator
from pathlib import Path

from analysis.comparisons.speed.runs import SpeedRun, last, span, speed, speed_ups
from analysis.keccak.speed.measure import CONSTANTS, LONG, LOOP, OPENSSL, SHORT, TREES
from analysis.keccak.speed.paper import MESSAGE, PAPER, SIZES, TABLE3, stated, stated_per_hash, stated_speed_ups
from cipherassay.checks.speed.timings import ORDINARY, PINNED, Timing
from cipherassay.report import ledger
from cipherassay.report.ledger import Row, Verdict
from cipherassay.report.speeds import figures

SCHEME = "sha3-256"
_NEED_GPU = ("table3", "table3.transfers", "text.speedup", "text.constants", "text.tree")


def per_hash(row: Timing) -> float:
    """In seconds, of the paper's short messages."""
    return row.seconds / (row.bytes // MESSAGE)


def giga_hashes(row: Timing) -> str:
    return figures(1e-9 / per_hash(row))


def nanoseconds(seconds: float) -> str:
    return f"{figures(seconds * 1e9)} ns"


def constants(run: SpeedRun, size: int) -> dict[tuple[str, str], Timing]:
    """By where the round constants lie, and how the rounds are written."""
    kernels = {SHORT: ("constant memory", "looped")} | CONSTANTS
    return {way: run.on_gpu(kernel)[size] for kernel, way in kernels.items()}


def judge(cpu: Path, gpu: list[Path]) -> Iterator[Row]:
    yield from _without_timings()
    yield from _on_cpu(SpeedRun.of_cpu(cpu))
    if run := SpeedRun.load(gpu):
        yield from _table3(run)
        yield from _beyond_table3(run)
        return
    remedy = (
        "This needs an NVIDIA GPU, or the record in results/published/keccak/, which --no-recorded leaves out. "
        "On a machine with a GPU, run: cipherassay reproduce keccak --backend cuda"
    )
    yield from (ledger.not_run(f"keccak.{claim}", remedy) for claim in _NEED_GPU)


def _without_timings() -> Iterator[Row]:
    yield Row(id="keccak.table2", verdict=Verdict.ILLUSTRATION, artifact="table2")
    cited = PAPER["text.cited"]
    quoted = "; ".join(f"{work}: {value}" for work, value in cited.values.items())
    yield Row(id="keccak.text.cited", verdict=Verdict.ILLUSTRATION, note=f"{cited.note} {quoted}.")

    cells = [
        cell
        for side in ("cpu", "gpu")
        for cell in zip(TABLE3["file_bytes"], TABLE3["seconds"][side], TABLE3["bytes_per_second"][side], strict=True)
    ]
    agreeing = sum(round(size / throughput, 6) == seconds for size, seconds, throughput in cells)
    slips = "".join(
        f" In its last digits, {throughput:.2f} should read {size / seconds:.2f}."
        for size, seconds, throughput in cells
        if abs(size / seconds - throughput) > 0.01
    )
    note = f"How many of the paper's throughputs give its times, which are printed to the microsecond.{slips}"
    holds = agreeing == len(cells)
    yield ledger.exact("keccak.table3.arithmetic", len(cells), agreeing, holds, note, artifact="table3_throughput")
    factor, ratios = PAPER["text.speedup"].values["factor"], stated_speed_ups()
    holds, note = min(ratios.values()) > factor, "The ratios of the paper's own times."
    yield ledger.exact("keccak.text.speedup.arithmetic", f"over {factor}", span(ratios), holds, note, artifact="table3")


def _on_cpu(run: SpeedRun) -> Iterator[Row]:
    ours, openssl, loop = (per_hash(last(run.on_cpu(name))) for name in (SHORT, OPENSSL, LOOP))
    their_cpu, their_gpu = stated_per_hash("cpu"), stated_per_hash("gpu")
    cycles = round(their_cpu * PAPER["table2"].values["clock_ghz"] * 1e9, -3)
    note = (
        f"One hash on one core, with our {run.path} path. OpenSSL takes {nanoseconds(openssl)} and a Python loop over "
        f"hashlib {nanoseconds(loop)}. The paper's time is {cycles:,.0f} cycles of its CPU, for one permutation."
    )
    yield run.row("keccak.table3.cpu", SCHEME, nanoseconds(their_cpu), nanoseconds(ours), "baseline", note)
    note = (
        f"The paper's GPU against one core of OpenSSL; against our {run.path} path it is {figures(ours / their_gpu)}. "
        f"The other factor of {figures(their_cpu / openssl)} lies in the paper's CPU baseline: its code, and in part "
        "its older processor."
    )
    largest = figures(their_cpu / their_gpu)
    yield run.row("keccak.text.speedup.baseline", SCHEME, largest, figures(openssl / their_gpu), "baseline", note)


def _table3(run: SpeedRun) -> Iterator[Row]:
    kernel, pinned, ordinary = run.on_gpu(SHORT), run.on_gpu(SHORT, PINNED), run.on_gpu(SHORT, ORDINARY)
    size, most = SIZES[-1], max(kernel)
    theirs = f"{figures(stated('bytes_per_second', 'gpu')[size] / 1e9)} GB/s"
    note = (
        f"The kernel alone, on the paper's largest file. On {most // MESSAGE:,} messages it does "
        f"{speed(kernel[most])}, or {giga_hashes(kernel[most])} G hashes/s."
    )
    yield run.row("keccak.table3", SCHEME, theirs, speed(kernel[size]), "table3", note)
    note = (
        f"With transfers from and to pinned memory; {speed(ordinary[size])} with ordinary memory. On "
        f"{most // MESSAGE:,} messages these are {speed(pinned[most])} and {speed(ordinary[most])}."
    )
    yield run.row("keccak.table3.transfers", SCHEME, theirs, speed(pinned[size]), "table3_throughput", note)

    factor, vector = PAPER["text.speedup"].values["factor"], run.on_cpu(SHORT)
    ratios = speed_ups(pinned, vector)
    lasting = [size for size in ratios if all(ratios[later] > factor for later in ratios if later >= size)]
    reached = f"It stays over {factor} from {lasting[0]:,} bytes" if lasting else f"It does not stay over {factor}"
    note = (
        f"The GPU with transfers against one core of its host, on our {run.path} path, at the paper's sizes. "
        f"{reached}. Against OpenSSL it is {span(speed_ups(pinned, run.on_cpu(OPENSSL)))}. "
        f"Without transfers, against our path, it is {span(speed_ups(kernel, vector))}."
    )
    yield run.row("keccak.text.speedup", SCHEME, f"over {factor}", span(ratios), "speedup", note)


def _beyond_table3(run: SpeedRun) -> Iterator[Row]:
    ways = constants(run, max(run.on_gpu(SHORT)))
    listed = "; ".join(f"{place}, {code}: {giga_hashes(row)}" for (place, code), row in ways.items())
    spread = max(map(per_hash, ways.values())) / min(map(per_hash, ways.values())) - 1
    note = f"The fastest way's lead over the slowest. In G hashes/s: {listed}."
    yield run.row("keccak.text.constants", SCHEME, None, f"{spread:.1%}", "constants", note)

    usual, wide = (last(run.on_gpu(tree)) for tree in TREES[:2])
    note = (
        f"One input in the GPU's memory, with blocks of 8 KiB; {speed(wide)} with blocks of 64 KiB. Both include the "
        f"root, which is serial and runs on the CPU. A batch of 8 KiB messages, with no root, does "
        f"{speed(last(run.on_gpu(LONG)))} in SHA3-256."
    )
    yield run.row("keccak.text.tree", TREES[0], None, speed(usual), "long_inputs", note)
