"""The tables that compare schemes' speeds.

`python -m analysis.comparisons.speed.tables results/published/bench-cuda.json` prints a record's tables in Markdown,
for docs/performance.md.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from analysis.comparisons.speed.measure import DKEMAS, KEYSTREAMS
from analysis.comparisons.speed.runs import SpeedRun, last
from cipherassay.checks.speed import timings
from cipherassay.checks.speed.timings import COPY, DEVICE, ORDINARY, PINNED, PLAIN_UPLOAD, READ, UPLOAD, Timing
from cipherassay.report.speeds import duration, figures
from cipherassay.support.parsing import format_size

Table: TypeAlias = list[dict[str, str]]

# The project's own goals: for the GPU on an H100 at 2 GiB, for the CPU on one AVX-512 core at 1 MiB.
_SHARES_OF_CEILING = {"dkema-listing": 0.92, "dkema": 0.85, "essence": 0.95, "chacha20": 0.95}
_GB_PER_S = {"aes-ctr": 650, "poly1305": 2000, "aes-gmac": 1000}
_OF_UPLOAD, _OF_PLAIN_UPLOAD = 0.9, 3
_OVER_HMAC, _OVER_AES_PREPARED, _OVER_AES_WITH_SETUP = 8, 1.5, 1


def largest_kernels(run: SpeedRun, ceiling: str) -> list[Timing]:
    """The schemes that this ceiling bounds, fastest first."""
    rows = (row for row in run.rows if (row.memory, row.bytes) == (DEVICE, run.largest))
    return sorted(
        (row for row in rows if row.ceiling == ceiling and row.scheme not in timings.YARDSTICKS), key=_slowness
    )


def _slowness(row: Timing) -> float:
    return row.seconds / row.bytes


def answer(run: SpeedRun) -> str:
    """Whether a standard primitive is as fast as the papers' schemes."""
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
    """The last column says what one key set-up costs, as the data that the kernel would cover meanwhile."""

    def cells(name: str, kernel: Timing | None, pinned: Timing | None, ordinary: Timing | None) -> dict[str, str]:
        share = kernel and kernel.share_of_ceiling(run.rows)
        setup = pinned and pinned.setup_seconds
        return {
            "Scheme": name,
            "Kernel, GB/s": _speed(kernel),
            "Of ceiling": f"{share:.1%}" if share else "",
            "End to end, pinned": _speed(pinned),
            "End to end, ordinary": _speed(ordinary),
            "Set-up": duration(setup) if setup else "",
            "Set-up, as data": format_size(int(setup / _slowness(kernel))) if setup and kernel else "",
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
                "Prepared key, GB/s": _speed(row),
                "With set-up": _speed(whole),
                "Set-up": duration(whole.setup_seconds) if whole and whole.setup_seconds else "",
            }
        )
    return table


def cpu_scaling(run: SpeedRun) -> Table:
    """Each scheme at the largest size that it ran at."""
    table = []
    for scheme in (*DKEMAS, "essence"):
        one, every = (last(run.on_cpu(scheme, cores)) for cores in (1, run.cores))
        speeds = {"One core, GB/s": _speed(one), f"All cores ({run.cores})": _speed(every)}
        table.append({"Scheme": scheme, "Size": format_size(one.bytes)} | speeds)
    return table


def cpu_ratios(run: SpeedRun) -> Table:
    def rate(scheme: str, setup: bool) -> float:
        return run.on_cpu(scheme, setup=setup)[run.cpu_size].gb_per_s

    essence, aes_keystream = KEYSTREAMS
    aes = max(rate("aes-ctr", False), rate(aes_keystream, False))  # the rival at its best
    hmac = rate("hmac-sha256", False)
    ratios = [
        *((f"{scheme} with set-up, over HMAC-SHA256", rate(scheme, True) / hmac, _OVER_HMAC) for scheme in DKEMAS),
        ("essence keystream, over AES-128-CTR", rate(essence, False) / aes, _OVER_AES_PREPARED),
        ("essence keystream with set-up, over AES-128-CTR", rate(essence, True) / aes, _OVER_AES_WITH_SETUP),
    ]
    where = f"{format_size(run.cpu_size)}, {run.path}"
    return [
        _goal(f"{what} ({where})", f"{figures(ratio)}×", f"{goal:g}×", ratio >= goal) for what, ratio, goal in ratios
    ]


def gpu_goals(run: SpeedRun) -> Iterator[dict[str, str]]:
    for scheme, goal in _SHARES_OF_CEILING.items():
        if (row := run.on_gpu(scheme).get(run.largest)) and (share := row.share_of_ceiling(run.rows)):
            yield _goal(f"{scheme} kernel, of the {row.ceiling} ceiling", f"{share:.1%}", f"{goal:.0%}", share >= goal)
    for scheme, goal in _GB_PER_S.items():
        if row := run.on_gpu(scheme).get(run.largest):
            yield _goal(f"{scheme} kernel, GB/s", figures(row.gb_per_s), figures(goal), row.gb_per_s >= goal)
    pinned, ordinary = (
        last(run.on_gpu("dkema", memory)).gb_per_s / last(run.on_gpu(upload, memory)).gb_per_s
        for upload, memory in ((UPLOAD, PINNED), (PLAIN_UPLOAD, ORDINARY))
    )
    what = "dkema from pinned memory, of the upload ceiling"
    yield _goal(what, f"{pinned:.1%}", f"{_OF_UPLOAD:.0%}", pinned >= _OF_UPLOAD)
    what = "dkema from ordinary memory, over a plain upload"
    yield _goal(what, f"{ordinary:.2f}×", f"{_OF_PLAIN_UPLOAD}×", ordinary >= _OF_PLAIN_UPLOAD)


def _goal(what: str, measured: str, goal: str, met: bool) -> dict[str, str]:
    return {"Quantity": what, "Measured": measured, "Goal": goal, "Met": "yes" if met else "no"}


def _speed(row: Timing | None) -> str:
    """The median, and half the distance between the quartiles."""
    return "" if row is None else f"{figures(row.gb_per_s)} ± {row.spread / 2:.1%}"


def markdown(run: SpeedRun) -> str:
    sizes = f"kernels at {format_size(run.largest)}, end to end at {format_size(run.transferred)}"
    sections = {
        f"On the GPU: {sizes}": gpu_speeds(run),
        f"On one core of its host, at {format_size(run.cpu_size)} ({run.path} path)": cpu_speeds(run),
        "On all cores of its host": cpu_scaling(run),
        "Against the project's goals": [*gpu_goals(run), *cpu_ratios(run)],
    }
    lines = ["", f"{run.remark} A ± gives half the distance between the samples' quartiles.", "", answer(run)]
    for title, table in sections.items():
        header = list(table[0])
        rows = [header, ["---", *["---:"] * (len(header) - 1)], *(row.values() for row in table)]
        lines += ["", f"### {title}", "", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file() or not (given := SpeedRun.load([Path(sys.argv[1])])):
        sys.exit("usage: python -m analysis.comparisons.speed.tables FILE, where FILE is a bench-cuda.json")
    print(markdown(given))
