"""The tables that compare schemes' speeds."""

from typing import TypeAlias

from analysis.comparisons.speed.measure import DKEMAS
from analysis.comparisons.speed.runs import SpeedRun, last
from cipherassay.checks.speed import timings
from cipherassay.checks.speed.timings import COPY, DEVICE, ORDINARY, PINNED, PLAIN_UPLOAD, READ, UPLOAD, Timing
from cipherassay.report.exhibits import number

Table: TypeAlias = list[dict[str, str]]


def largest_kernels(run: SpeedRun, ceiling: str) -> list[Timing]:
    """List the timings at the largest size of the kernels that this ceiling bounds, fastest first."""
    rows = (row for row in run.rows if (row.memory, row.bytes) == (DEVICE, run.largest))
    return sorted(
        (row for row in rows if row.ceiling == ceiling and row.scheme not in timings.YARDSTICKS), key=_slowness
    )


def _slowness(row: Timing) -> float:
    return row.seconds / row.bytes


def answer(run: SpeedRun) -> str:
    """Say in words how the fastest standard MAC and cipher compare with the papers' schemes."""
    sentences = []
    for studied, kind, ceiling in (("dkema", "MAC", READ), ("essence", "cipher", COPY)):
        ours = last(run.on_gpu(studied))
        rivals = [row for row in largest_kernels(run, ceiling) if row.operation == ours.operation and _is_standard(row)]
        if rivals:
            ratio = rivals[0].gb_per_s / ours.gb_per_s
            sentences.append(f"The fastest standard {kind}, {rivals[0].scheme}, has {ratio:.0%} of {studied}'s speed.")
    return " ".join(sentences)


def _is_standard(row: Timing) -> bool:
    return row.scheme in ("aes-gmac", "poly1305", "aes-ctr", "aes-gcm", "chacha20")  # those that run on a GPU


def gpu_speeds(run: SpeedRun) -> Table:
    """Tabulate the speeds on the GPU. The last column gives a key set-up's cost, as bytes that take as long."""

    def cells(name: str, kernel: Timing | None, pinned: Timing | None, ordinary: Timing | None) -> dict[str, str]:
        share = kernel and kernel.share_of_ceiling(run.rows)
        setup = pinned and pinned.setup_seconds
        return {
            "Scheme": name,
            "Kernel, GB/s": _speed(kernel),
            "Of ceiling, %": f"{100 * share:.1f}" if share else "",
            "Pinned, GB/s": _speed(pinned),
            "Ordinary, GB/s": _speed(ordinary),
            "Spread, %": _spread(kernel, pinned, ordinary),
            "Set-up, µs": number(1e6 * setup) if setup else "",
            "Set-up as data, MiB": number(setup / _slowness(kernel) / 2**20) if setup and kernel else "",
        }

    def whole(scheme: str, memory: str) -> Timing | None:
        return run.on_gpu(scheme, memory).get(run.transferred)

    table = []
    for ceiling in (READ, COPY):
        table.append(cells(f"{ceiling} ceiling", last(run.on_gpu(ceiling)), None, None))
        for row in largest_kernels(run, ceiling):
            table.append(cells(row.scheme, row, whole(row.scheme, PINNED), whole(row.scheme, ORDINARY)))
    return [*table, cells("upload alone", None, whole(UPLOAD, PINNED), whole(PLAIN_UPLOAD, ORDINARY))]


def cpu_speeds(run: SpeedRun) -> Table:
    size = run.cpu_size
    side_by_side = {
        row.scheme: row
        for row in run.rows
        if (row.cores, row.mode, row.bytes, row.path) == (1, timings.KERNEL, size, run.path)
    }
    table = []
    for row in sorted(side_by_side.values(), key=lambda row: (row.ceiling != READ, _slowness(row))):
        whole = run.on_cpu(row.scheme, setup=True).get(size)
        table.append(
            {
                "Scheme": f"{row.scheme} ceiling" if row.scheme in timings.YARDSTICKS else row.scheme,
                "Prepared key, GB/s": _speed(None if row.always_sets_up else row),
                "With set-up, GB/s": _speed(whole),
                "Spread, %": _spread(row, whole),
                "Set-up, µs": number(1e6 * whole.setup_seconds) if whole and whole.setup_seconds else "",
            }
        )
    return table


def cpu_scaling(run: SpeedRun) -> Table:
    """Tabulate each scheme's speed on one core and on all cores, at the largest size that was timed."""
    table = []
    for scheme in (*DKEMAS, "essence"):
        one, every = (last(run.on_cpu(scheme, cores)) for cores in (1, run.cores))
        speeds = {"One core, GB/s": _speed(one), "All cores, GB/s": _speed(every), "Spread, %": _spread(one, every)}
        table.append({"Scheme": scheme, "Size, MiB": f"{one.bytes / 2**20:g}", "Cores": str(run.cores)} | speeds)
    return table


def _speed(row: Timing | None) -> str:
    return number(row.gb_per_s if row else None)


def _spread(*rows: Timing | None) -> str:
    """Format the widest distance between quartiles among some timings."""
    return f"{100 * max(row.spread for row in rows if row):.1f}" if any(rows) else ""
