"""Whether a scheme gives the answers in a file: one that the user names, or those that lie in its folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.errors import BadInput
from cipherassay.inputs import answers
from cipherassay.inputs.answers import KnownAnswer
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders import layout
from cipherassay.schemes.loaders.calls import Call
from cipherassay.support.buffers import xor
from cipherassay.support.text import counted, listed


@dataclass(frozen=True)
class KnownAnswers(Check):
    """Compares a scheme with the answers in `file`, or without one, with those in its own folder."""

    file: Path | None = None

    name, part, for_baselines, resumes = "known-answers", "audit", False, False
    looks_for = "an output that differs from a known answer"

    @classmethod
    def given(cls, file: Path | None, subject: SchemeSubject) -> Self:
        """Refuse a user's file before any work, if it cannot be read or has nothing for this scheme."""
        if file and not any(_fits(answer, subject) for answer in answers.read(file)):
            raise BadInput(f"no answer in {file} fits the kind and sizes of {subject.name} ({subject.about})")
        return cls(file)

    def applies(self, subject: SchemeSubject) -> bool:
        return bool(self._files(subject))

    def obstacle(self, subject: SchemeSubject) -> str:
        if subject.spec.parameters and not self.file:
            return "its parameters may change the answers; --kat names a file that they do not"
        try:
            return "" if self._answers(subject) else f"no answer in {self._named(subject)} has its sizes"
        except (BadInput, OSError) as error:
            return str(error)

    def demand(self, subject: SchemeSubject) -> Demand:
        sizes = [len(answer.output) + len(answer.message or b"") for _, answer in self._answers(subject)]
        return Demand(subject.cost.seconds(sum(sizes) // len(sizes)), len(sizes), "answers")

    def steps(self, subject: SchemeSubject, plan: Allowance) -> Iterator[Step]:
        chosen, named = self._answers(subject)[: plan.units], self._named(subject)
        misfits = sum(len(answers.read(file)) for file in self._files(subject)) - len(self._answers(subject))
        named += f"; {misfits:,} more have other sizes" if misfits else ""
        yield Step(lambda function: [self._compare(function, chosen, named)])

    def _compare(self, function: Function, chosen: list[tuple[str, KnownAnswer]], named: str) -> Result:
        wrong = []
        for file, answer in chosen:
            message, expected = answer.message or b"", answer.output + answer.tag
            if function.xors:
                message, expected = expected, xor(expected, message)
            call = function.call_for(answer.key, answer.nonce, message, answer.associated)
            if (output := function.answer(call) or b"") != expected:
                wrong.append((f"line {answer.line:,} of {file}", call, output, expected))
        summary = f"{len(chosen) - len(wrong):,} of {counted(len(chosen), 'answer')} from {named}"
        findings = [mismatch(self.name, *wrong[0], f"It gives {summary}.")] if wrong else []
        return Result(self.name, summary=summary, looks_for=self.looks_for, queries=len(chosen)).with_findings(findings)

    def _files(self, subject: SchemeSubject) -> list[Path]:
        if self.file:
            return [self.file]
        if not ((path := subject.spec.path) and path.is_dir()):
            return []
        own = layout.candidates(path)[0]
        found = {file for folder in (own.folder, own.primitive) for file in folder.iterdir() if file.is_file()}
        return sorted(file for file in found if _is_answers(file))

    def _answers(self, subject: SchemeSubject) -> list[tuple[str, KnownAnswer]]:
        return [
            (file.name, each) for file in self._files(subject) for each in answers.read(file) if _fits(each, subject)
        ]

    def _named(self, subject: SchemeSubject) -> str:
        return listed(file.name for file in self._files(subject))


def mismatch(check: str, source: str, call: Call, output: bytes, expected: bytes, more: str = "") -> Finding:
    """Return the fault of a call whose output is not the one that `source` gives."""
    place = next((at for at, (a, b) in enumerate(zip(output, expected, strict=False)) if a != b), None)
    differs = f"has {counted(len(output), 'byte')}, not {len(expected):,}"
    if place is not None:
        differs = f"has {output[place:][:8].hex()} from byte {place:,} on, not {expected[place:][:8].hex()}"
    evidence = f"It disagrees with {source}: the output of {call} {differs}. {more}".strip()
    return Finding(check, Severity.FAULT, evidence, 0.0, call.as_json() | {"expected": expected.hex()})


def _is_answers(file: Path) -> bool:
    name = file.name.lower()
    return not name.startswith(".") and (name.endswith((".kat", ".rsp")) or ("kat" in name and name.endswith(".txt")))


def _fits(answer: KnownAnswer, subject: SchemeSubject) -> bool:
    """Say whether a record is for a scheme of this kind and these sizes."""
    if (len(answer.key), len(answer.nonce)) != (subject.key_size, subject.nonce_size) or "image" in subject.outputs:
        return False
    if answer.message is None:
        return subject.has_keystream and not answer.tag
    if len(answer.message) not in subject.lengths or (answer.associated and not subject.takes_associated):
        return False
    if not subject.encrypts:
        return len(answer.output + answer.tag) == subject.tag_size
    if subject.takes_associated:
        return len(answer.tag) in (0, subject.tag_size)
    return len(answer.output) == len(answer.message) and not answer.tag and not len(answer.message) % subject.block_size
