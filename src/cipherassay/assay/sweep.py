"""Audits of one scheme for a range of one parameter, such as its rounds, to find how far the attacks reach."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from cipherassay.assay.audit.report import CAVEAT, Audit
from cipherassay.assay.audit.runner import ATTACKS, Auditor
from cipherassay.checks.check import Severity
from cipherassay.errors import BadInput
from cipherassay.schemes.spec import Spec

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_VALUES = 256
SCREENING_EFFORT = 1
CLEAN_VALUES = 2
"""The climb at full effort ends after this many values in a row without a break."""

_SPAN = re.compile(r"\s*([A-Za-z_]\w{0,63})\s*=\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*(?::\s*(\d{1,9})\s*)?", re.ASCII)
_SHOWN_PROBES = 3


class Span(NamedTuple):
    name: str
    values: range

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _SPAN.fullmatch(text)):
            raise BadInput(f"{text[:80]!r} is not a sweep; write it like ROUNDS=1..32, or ROUNDS=64..1152:64")
        first, last, step = int(match[2]), int(match[3]), int(match[4] or 1)
        if first > last or not step:
            raise BadInput(f"a sweep must go up, but this one goes from {first} to {last} in steps of {step}")
        if len(values := range(first, last + 1, step)) > MOST_VALUES:
            raise BadInput(
                f"a sweep has at most {MOST_VALUES} values, not {len(values):,}; add a step, as in 1..999:10"
            )
        return cls(match[1], values)


def _has_break(audit: Audit) -> bool:
    return any(finding.severity is Severity.BREAK for finding in audit.findings)


@dataclass(frozen=True)
class Sweep:
    spec: Spec
    span: Span
    auditor: Auditor
    steps: dict[int, Audit]

    @property
    def reach(self) -> int | None:
        """The highest value with a break."""
        return max((value for value, audit in self.steps.items() if _has_break(audit)), default=None)

    @property
    def failed(self) -> bool:
        return any(audit.failed for audit in self.steps.values())

    @property
    def headline(self) -> str:
        name, first, last = self.span.name, self.span.values[0], self.span.values.stop - 1
        if self.reach is None:
            return f"not distinguished for any {name} from {first} to {last}"
        if "round" in name.lower():
            return f"distinguished up to {self.reach} of {last} rounds"
        return f"distinguished up to {name}={self.reach}, of {last}"

    def as_json(self) -> dict[str, Any]:
        audits = {value: audit.as_json() for value, audit in self.steps.items()}
        return {
            "scheme": str(replace(self.spec, flags=())),
            "parameters": self.spec.flags,
            "swept": self.span.name,
            "seed": self.auditor.seed,
            "effort": self.auditor.effort,
            "caveat": CAVEAT,
            "headline": self.headline,
            "reach": self.reach,
            "steps": [
                {"value": value, **{field: audit[field] for field in ("effort", "queries", "notes", "findings")}}
                for value, audit in audits.items()
            ],
        }


def sweep(auditor: Auditor, spec: Spec, span: Span, progress: Callable[..., object] = lambda *_: None) -> Sweep:
    """Every value gets a quick audit. Those above the highest break then get the full effort, until they stay clean."""
    if span.name in spec.parameters:
        raise BadInput(f"{span.name} is swept, so it cannot be given as a parameter too")
    steps: dict[int, Audit] = {}
    attacks = tuple(check for check in auditor.checks if check in ATTACKS)

    def broken(value: int, effort: int, share: float) -> bool:
        if value not in steps or steps[value].effort < effort:
            try:
                (steps[value],) = replace(auditor, effort=effort, checks=attacks).audit(
                    [spec.with_parameter(span.name, value)], lambda _: progress(share, f"{span.name}={value}")
                )
            except BadInput as error:
                raise BadInput(f"with {span.name}={value}: {error}") from None
        return _has_break(steps[value])

    count, clean = len(span.values), 0
    screened = [index for index, value in enumerate(span.values) if broken(value, SCREENING_EFFORT, index / count / 2)]
    for index in range(max(screened, default=-1) + 1, count):
        clean = 0 if broken(span.values[index], auditor.effort, (1 + index / count) / 2) else clean + 1
        if clean == CLEAN_VALUES:
            break
    return Sweep(spec, span, auditor, steps)


def table(saved: dict[str, Any]) -> list[list[str]]:
    """A header and a row for each value, from a sweep's JSON."""
    rows = [[saved["swept"], "Effort", "Queries", "Breaks", "Strongest bias", "Found by"]]
    for step in saved["steps"]:
        biases = _biases(step)
        strongest = max(biases.values(), default=0)
        found = ", ".join(sorted(biases, key=lambda probe: -biases[probe])[:_SHOWN_PROBES])
        cells = step["value"], step["effort"], f"{step['queries']:,}", len(biases), f"{strongest:.2g}" * bool(strongest)
        rows.append([*map(str, cells), found + ", ..." * (len(biases) > _SHOWN_PROBES)])
    return rows


def plot(saved: dict[str, Any]) -> "Figure":
    """The strongest bias at each value, over that of the probes that reach furthest."""
    from matplotlib.ticker import MaxNLocator

    from cipherassay.report import style

    figure, ((axis,),) = style.grid()
    steps = {step["value"]: _biases(step) for step in saved["steps"]}
    measured = {value: {probe: bias for probe, bias in each.items() if bias} for value, each in steps.items()}
    strongest = {value: max(each.values()) for value, each in measured.items() if each}
    floor = min([1 / 16, *(bias for each in measured.values() for bias in each.values())]) / 4
    axis.plot(
        strongest.keys(), strongest.values(), "o", color="black", markersize=8, fillstyle="none", label="strongest"
    )
    furthest = dict.fromkeys(probe for each in reversed(measured.values()) for probe in each)
    for probe in list(furthest)[:_SHOWN_PROBES]:
        axis.plot(steps.keys(), [each.get(probe, float("nan")) for each in measured.values()], ".-", label=probe)
    for marker, label, values in (
        ("s", "a statistic fails", [value for value in steps if steps[value] and value not in strongest]),
        ("x", "no break", [value for value in steps if not steps[value]]),
    ):
        if values:
            axis.plot(values, [floor] * len(values), marker, color="grey", label=label)
    axis.set_yscale("log", base=2)
    axis.xaxis.set_major_locator(MaxNLocator(integer=True))
    axis.set(xlabel=style.text(saved["swept"]), ylabel="bias under fresh keys", ylim=(floor / 2, 2))
    axis.set_title(style.text(saved["headline"][0].upper() + saved["headline"][1:]))
    figure.legend(loc="outside right upper")
    return figure


def _biases(step: dict[str, Any]) -> dict[str, float]:
    """Of each check that found a break. That of a statistic is zero."""
    return {each["probe"]: each["bias"] or 0 for each in step["findings"] if each["severity"] == Severity.BREAK}
