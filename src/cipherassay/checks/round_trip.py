"""Whether a scheme decrypts or verifies its own output. Every suite that takes a scheme has this check."""

import functools
from collections.abc import Callable

from cipherassay.engine.check import Allowance, Check, Demand, Step
from cipherassay.engine.result import Finding, Result, Severity
from cipherassay.engine.subjects import SchemeSubject
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeRaised
from cipherassay.support.text import counted
from cipherassay.support.trials import draw

WITNESS = "round_trip"
"""The field that marks this check's witness."""

# The most telling come first, since a slow scheme gets only some.
_LENGTHS = (33, 1, 0, 16, 1000, 17, 2, 15, 31, 32, 63, 64, 65, 127, 128, 255, 256, 4096, 4099)
_ASSOCIATED = (17, 0, 1, 16, 0, 64, 300)
_BLOCKS = (3, 1, 2, 17, 64)
_IMAGES = ((1, 32, 32), (3, 16, 16), (1, 17, 23), (3, 19, 17))


class RoundTrip(Check):
    """Encrypts messages of many lengths, and only then has a fresh instance decrypt them, as a receiver would."""

    name, title, part = "round-trip", "the round trip", "round-trip"
    share, for_baselines, resumes = 0.1, False, False
    looks_for = "an output that a fresh instance does not decrypt or verify"

    def applies(self, subject: SchemeSubject) -> bool:
        return subject.invertible or subject.verifies

    def demand(self, subject: SchemeSubject) -> Demand:
        cases = len(_IMAGES) + 1 if "image" in subject.outputs else len(_BLOCKS if subject.in_blocks else _LENGTHS)
        return Demand(2 * subject.cost.seconds(1000), cases, "messages")

    def steps(self, subject: SchemeSubject, plan: Allowance) -> list[Step]:
        return [Step(functools.partial(self._measure, subject.opener(), plan.seed, plan.units))]

    def _measure(self, fresh: Callable[[], Function], seed: int, count: int, sender: Function) -> list[Result]:
        sent, before = [], sender.calls.total()
        for number, (shape, size) in enumerate(_cases(sender)[:count]):
            extra = _ASSOCIATED[number % len(_ASSOCIATED)] if sender.takes_associated else 0
            sizes = {"key": sender.key_size, "nonce": sender.nonce_size, "message": size, "associated": extra}
            inputs = {what: draw(seed, f"round-trip/{what}", length, number) for what, length in sizes.items()}
            refusal = SchemeFault if shape else SchemeRaised  # it may refuse a length, or turn a colour image grey
            try:
                sent.append((shape, inputs, _shaped(sender, shape)(*inputs.values()).tobytes()))
            except refusal:
                continue
        receiver = fresh().receiving_from(sender)
        faults = [(shape, inputs, _fault(_shaped(receiver, shape), inputs, output)) for shape, inputs, output in sent]
        failed = [each for each in faults if each[-1]]
        findings = [_finding(sender, *failed[0], len(failed), len(sent))] if failed else []
        queries = sender.calls.total() - before + len(sent)
        value = 100 - 100 * len(failed) / max(1, len(sent))
        summary = f"{len(sent) - len(failed)} of {len(sent)} restored"
        result = Result(self.name, value, 100.0, len(sent), looks_for=self.looks_for, summary=summary, queries=queries)
        return [result.with_findings(findings)] if sent else []


def _cases(function: Function) -> list[tuple[tuple[int, ...], int]]:
    """List each message's shape, if it is an image of a chosen one, and its length."""
    if function.takes_images:
        return [((), function.trial_sizes[0]), *((shape, shape[0] * shape[1] * shape[2]) for shape in _IMAGES)]
    return [((), size * function.block_size) for size in (_BLOCKS if function.block_size > 1 else _LENGTHS)]


def _shaped(function: Function, shape: tuple[int, ...]) -> Function:
    return function.shaped(shape) if shape else function


def _fault(receiver: Function, inputs: dict[str, bytes], output: bytes) -> str:
    """Say what decryption did wrong, if anything."""
    try:
        if not receiver.encrypts:
            accepted = receiver.accepts(inputs["key"], inputs["nonce"], output, inputs["message"])
            return "" if accepted[0] else "refuses it"
        messages, accepted = receiver.inverse(inputs["key"], inputs["nonce"], output, inputs["associated"])
    except SchemeFault as fault:
        return f"fails ({str(fault).removeprefix(receiver.guard.name).strip()})"
    if not accepted[0]:
        return "refuses it"
    return "" if messages.tobytes() == inputs["message"] else "gives other bytes"


def _finding(
    function: Function, shape: tuple[int, ...], inputs: dict[str, bytes], fault: str, failures: int, count: int
) -> Finding:
    what = f"a message of {counted(len(inputs['message']), 'byte')}"
    what += f" with {counted(len(inputs['associated']), 'byte')} of associated data" if inputs["associated"] else ""
    wrong, output = "Its decrypt does not give back what was encrypted", "ciphertext" if function.encrypts else "tag"
    if not function.encrypts:
        wrong = "Its verify does not accept every right tag"
    elif function.compiled and function.has_keystream:
        wrong = "Its crypto_stream_xor does not XOR with the keystream of its crypto_stream"
    evidence = (
        f"{wrong}. Given the {output} of {what}, a fresh instance {fault}. "
        f"That or the like happened to {failures} of {counted(count, 'message')}."
    )
    witness = {WITNESS: {name: value.hex() for name, value in inputs.items()}, "shape": shape}
    return Finding(RoundTrip.name, Severity.FAULT, evidence, 0.0, witness)
