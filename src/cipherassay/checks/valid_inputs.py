"""Whether a scheme answers every valid input, without crashing, raising or writing past its output."""

from collections.abc import Iterable, Iterator
from typing import Any

from cipherassay.engine import faults
from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import PASS, Result
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.contract import THOROUGH
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.calls import Call
from cipherassay.support.text import counted
from cipherassay.support.trials import Trials, draw

_LENGTHS = tuple(dict.fromkeys((*THOROUGH, *range(130), 255, 256, 257)))


class ValidInputs(Check):
    """Calls the scheme on many lengths, with buffers of exactly the sizes that it declares. The runner sees faults."""

    name, part, for_baselines = "valid-inputs", "audit", False
    looks_for = "a crash, an overrun or a refusal on a valid input"

    def applies(self, subject: SchemeSubject) -> bool:
        return bool(subject.fault) or not (subject.spec.builtin or {"image", "block"} & set(subject.outputs))

    def demand(self, subject: SchemeSubject) -> Demand:
        return Demand(0) if subject.fault else Demand(4 * subject.cost.seconds(1000), len(_LENGTHS), "lengths")

    def steps(self, subject: SchemeSubject, plan: Allowance) -> Iterable[Step]:
        return () if subject.fault else super().steps(subject, plan)

    def results(self, subject: SchemeSubject, outcomes: list[Any]) -> Iterable[Result]:
        """Return the step's rows, or the fault that showed while the scheme was first examined."""
        return [faults.result(self.name, subject, subject.fault)] if subject.fault else outcomes[0]

    def run(self, function: Function, trials: Trials) -> list[Result]:
        before = function.calls.total()
        for call in calls(function, trials):
            if (output := function.answer(call)) and function.takes_associated and function.invertible:
                key, nonce, _, associated = call.arguments
                function.answer(Call("decrypt", (key, nonce, output, associated)))
        count = function.calls.total() - before
        summary = counted(count, "call")
        return [Result(self.name, verdict=PASS, looks_for=self.looks_for, summary=summary, queries=count)]


def calls(function: Function, trials: Trials) -> Iterator[Call]:
    """Yield a call for each length that the scheme takes. An AEAD gets each length as its associated data too."""
    for number, size in enumerate(_LENGTHS[: trials.count]):
        shapes = [(size, 0), (function.fitted(number % 33), size)] if function.takes_associated else [(size, 0)]
        for message, associated in (shape for shape in shapes if shape[0] in function.lengths):
            sizes = {"key": function.key_size, "nonce": function.nonce_size, "message": message, "more": associated}
            yield function.call_for(*(draw(trials.seed, f"valid/{what}", n, number) for what, n in sizes.items()))
