"""Timings in words and in a terminal's tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cipherassay.checks.speed.cycles import COUNTERS
from cipherassay.checks.speed.timings import BATCH, CALL, END_TO_END, KERNEL, PYTHON, YARDSTICKS, C, Timing
from cipherassay.engine.result import Result
from cipherassay.support.parsing import format_size
from cipherassay.support.text import aligned, listed

_MODES = {
    KERNEL: "with the data in place, and no key set-up counted for any scheme",
    END_TO_END: "from host memory, with key set-up counted in every message of every scheme",
    BATCH: "in a batch in host memory, where each message has its own key; the time is that of one",
    CALL: "for the whole call of a prepared key on a device array",
}


def timings(results: Iterable[Result]) -> list[Timing]:
    return [each.detail for each in results if isinstance(each.detail, Timing)]


def figures(value: float) -> str:
    """Write a number to three significant figures, or whole if it is larger."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds: float) -> str:
    scale, unit = next((pair for pair in ((1, "s"), (1e-3, "ms")) if seconds >= pair[0]), (1e-6, "µs"))
    return f"{figures(seconds / scale)} {unit}"


def machine(row: Timing) -> str:
    if row.backend != "cpu":
        return row.hardware
    return f"{row.hardware}; {row.path} path on {'one core' if row.cores == 1 else f'{row.cores} cores'}"


def alike(rows: Sequence[Timing]) -> list[list[Timing]]:
    """Group the timings that may share a table: they have one mode and one caller, and all or none count set-up.

    Beside prepared keys, a scheme that sets its key up in every call belongs with the end-to-end rows.
    """
    schemes = [row for row in rows if row.scheme not in YARDSTICKS]
    keyed = (row for row in schemes if not row.operation.startswith("digest"))
    prepared = {row.caller for row in keyed if row.mode == KERNEL and not row.always_sets_up}
    whole = {row.scheme for row in schemes if row.mode == END_TO_END}
    groups: dict[tuple[str, str | None], list[Timing]] = {}
    for row in sorted(schemes, key=lambda row: (list(_MODES).index(row.mode), row.caller or "")):
        if not (row.mode == KERNEL and row.always_sets_up and row.caller in prepared):
            groups.setdefault((row.mode, row.caller), []).append(row)
        elif row.scheme not in whole:
            groups.setdefault((END_TO_END, row.caller), []).append(replace(row, mode=END_TO_END))
    for row in (row for row in rows if row.scheme in YARDSTICKS):
        home = next((key for key in ((row.mode, PYTHON), (row.mode, C)) if key in groups), (row.mode, row.caller))
        groups.setdefault(home, []).append(row)
    return list(groups.values())


def method(group: Sequence[Timing]) -> str:
    """Say what one of the groups of `alike` has timed, in words that can follow 'Speed'."""
    if group[0].mode == KERNEL and any(row.always_sets_up for row in group):
        return "with the data in place, and key set-up counted in every message of every scheme"
    return _MODES[group[0].mode]


def callers(group: Sequence[Timing]) -> str:
    """Say in whole sentences who called the schemes of a group."""
    if group[0].caller == C:
        standard = {row.scheme: row.library for row in group if row.library}
        through = f", which reached {listed(standard, 99)} through {next(iter(standard.values()))}" if standard else ""
        ceilings = " Python called the ceilings." if any(row.scheme in YARDSTICKS for row in group) else ""
        return f"Every scheme was called from C{through}.{ceilings}"
    if (group[0].backend, group[0].mode, group[0].caller) == ("cuda", KERNEL, None):
        return "The GPU's own clock timed the kernels."
    return "Every scheme was called from Python, which adds microseconds to a call and so dominates for short messages."


def tables(rows: Sequence[Timing]) -> Iterator[str]:
    """Yield the text of a table for each group of timings that were measured alike."""
    yield machine(rows[0])
    for shown in alike(rows):
        title = f"{shown[0].mode}: {method(shown)}"
        cells = [_cells(row, rows) for row in shown]
        names = [name for name in cells[0] if any(each[name] for each in cells)]
        lines = [names, *([each[name] for name in names] for each in cells)]
        yield f"\n{title}\n{aligned(lines, right=set(names) - {'Scheme', 'Memory'})}\n{callers(shown)}"
    if counter := rows[0].counter:
        yield f"\nCycles were counted with {COUNTERS[counter]}."


def _cells(row: Timing, rows: Sequence[Timing]) -> dict[str, str]:
    share = row.share_of_ceiling(rows)
    return {
        "Scheme": row.scheme,
        "Size": format_size(row.bytes),
        "Memory": row.memory if row.backend == "cuda" and row.mode in (END_TO_END, CALL) else "",
        "GB/s": figures(row.gb_per_s),
        "Cycles/B": "" if row.cycles_per_byte is None else figures(row.cycles_per_byte),
        "Keys/s": figures(1 / row.seconds) if row.mode == BATCH else "",
        "Spread": f"{row.spread:.1%}",
        "Time": duration(row.seconds),
        "Set-up": "" if row.setup_seconds is None else duration(row.setup_seconds),
        "Of ceiling": "" if share is None else f"{share:.0%} of {row.ceiling}",
    }
