"""The subjects that checks examine: schemes, captured bits and S-boxes. Each declares its sizes and abilities."""

import functools
import hashlib
import time
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cipherassay.engine import cost
from cipherassay.engine.cost import CostClass
from cipherassay.errors import BadInput
from cipherassay.inputs.captures.capture import Capture
from cipherassay.schemes import contract
from cipherassay.schemes.function import ANY_LENGTH, Function
from cipherassay.schemes.loaders.guard import SchemeFault, SchemeRaised
from cipherassay.schemes.recipe import Recipe
from cipherassay.schemes.secrets import Secret
from cipherassay.schemes.spec import Spec
from cipherassay.support import sources
from cipherassay.support.text import counted
from cipherassay.support.trials import draw


@dataclass(frozen=True, kw_only=True, eq=False)
class Subject:
    """A scheme, a stream of bytes or a set of images. By itself it can do nothing; subclasses declare abilities."""

    name: str
    about: str = ""
    """Its kind and sizes, in a few words."""
    baseline: bool = False
    """Whether it only stands beside the others. A baseline never changes a report's verdict."""
    identity: str = ""
    """A text that changes whenever the subject's results might. If it is empty, an interrupted run starts over."""

    @property
    def setup_seconds(self) -> float:
        """The time that passes before its first check can start."""
        return 0.0

    def opener(self) -> Any:
        """Return a picklable function that opens the subject for the steps. Each worker calls it once."""
        return type(None)


@dataclass(frozen=True, kw_only=True, eq=False)
class CaptureSubject(Subject):
    """Captured bits. A local step gets the `Capture` itself, and a worker gets the part of it that is held."""

    capture: Capture
    available: int | None
    """The bytes that may be read in any order. It is None for a pipe that goes on, where readers take turns."""
    generated: bool = False
    """Whether a Python generator makes the bits on demand."""

    def opener(self) -> Any:
        return functools.partial(_itself, self.capture)


@dataclass(frozen=True, kw_only=True, eq=False)
class SboxSubject(Subject):
    """An S-box, or a sample of S-boxes of one size."""

    boxes: NDArray[np.int64]
    """A row for each S-box, with its output for each input."""
    output_bits: int


def _itself(capture: Capture) -> Capture:
    return capture


@dataclass(frozen=True, kw_only=True, eq=False)
class SchemeSubject(Subject):
    """A scheme. Its steps get the open `Function`, whose sizes and abilities have the same names as these."""

    spec: Spec
    kind: str
    key_size: int
    nonce_size: int
    tag_size: int
    block_size: int
    usual_size: int
    planes: int
    encrypts: bool
    invertible: bool
    has_keystream: bool
    takes_associated: bool
    one_time: bool
    compiled: bool
    outputs: tuple[str, ...]
    on_gpu: bool
    warning: str
    secrets: tuple[Secret, ...] = ()
    cost: CostClass = cost.INTERPRETED
    recipe: Recipe = field(default_factory=Recipe)
    """What the scheme was made from when it was examined."""
    verifies: bool = False
    lengths: range = ANY_LENGTH
    longest_tried: int = ANY_LENGTH.stop
    """The longest message in the check of its contract. It may refuse a longer one without being at fault."""
    fault: SchemeFault | None = None
    """How it failed in that check, if it could then be examined on other lengths."""

    @classmethod
    def of(cls, spec: Spec, function: Function) -> Self:
        """Describe an open scheme, without running it."""
        sizes = {"key": 0 if function.secrets else function.key_size, "nonce": function.nonce_size}
        sizes["block"] = function.block_size if "block" in outputs(function) else 0
        sizes["tag" if function.key_size else "digest"] = function.tag_size
        parts = [f"key of {counted(len(function.secrets), 'number')}"] if function.secrets else []
        parts += [f"{size}-byte {what}" for what, size in sizes.items() if size]
        return cls(
            name=spec.name or function.name + spec.brackets,
            about=", ".join([function.kind, *parts]),
            spec=spec,
            outputs=outputs(function),
            on_gpu=function.scheme.backend == "cuda",
            warning="" if function.builtin else function.scheme.warning,
            **{name: getattr(function, name) for name in _SHARED},
        )

    @property
    def in_blocks(self) -> bool:
        return "block" in self.outputs

    @property
    def setup_seconds(self) -> float:
        return _SETUP_CALLS * self.cost.seconds(0)

    def opener(self) -> "Opener":
        return Opener(self.spec, self.lengths)

    def without_path(self, text: str) -> str:
        """Replace the scheme's file at the start of an error with 'it', since a path does not belong in a paper."""
        source = self.spec.source
        names = source if isinstance(source, str) else source.name, self.name.partition("[")[0]
        return next((f"it {text.removeprefix(name).strip()}" for name in names if text.startswith(f"{name} ")), text)


LAST_RESORTS = ((64, 1024), (16,), (1,))
"""The sizes, in blocks, that `examine_briefly` is tried with."""
_SETUP_CALLS = 5  # to open, check and time a slow scheme
_SHARED = (
    *("kind", "key_size", "nonce_size", "tag_size", "block_size", "usual_size", "encrypts", "invertible"),
    *("has_keystream", "takes_associated", "one_time", "compiled", "secrets", "planes", "verifies"),
)


@dataclass(frozen=True)
class Opener:
    """Opens a scheme whose contract has been checked already, or is about to be."""

    spec: Spec
    lengths: range = ANY_LENGTH

    def __call__(self) -> Function:
        function = self.spec.open(checked=False)
        if self.lengths != ANY_LENGTH:
            function.restrict(self.lengths)
        return function


def outputs(function: Function) -> tuple[str, ...]:
    """Name the outputs of a scheme that can be examined. An AEAD has two: tags of associated data, and ciphertexts."""
    if not function.encrypts:
        return ("tag",) if function.key_size else ("digest",)
    if function.has_keystream:
        return ("keystream",)
    if function.takes_associated:
        return ("tag", "ciphertext") if function.tag_size else ("ciphertext",)
    return ("image",) if function.takes_images else ("block",)


def examine(spec: Spec, known: CostClass | None, thorough: bool, attacked: bool, function: Function) -> SchemeSubject:
    """Describe a scheme in a worker. A user's must keep its contract, and is timed unless its cost is `known`."""
    subject = SchemeSubject.of(spec, function)
    if function.builtin:
        identity = f"{spec} on {spec.backend}" if isinstance(spec.source, str) else ""
        recipe = Recipe.of_builtin(function.scheme)
        return replace(subject, identity=identity, cost=known or cost.INTERPRETED, recipe=recipe)
    answer, seconds = _first_answer(function)
    if seconds < cost.SLOW_SECONDS:
        contract.check(function, spec.open(checked=False), thorough=thorough)
        if attacked and function.takes_associated and function.invertible and not function.compiled:
            contract.check_refusal(function)
    subject, files = replace(subject, lengths=function.lengths, usual_size=function.usual_size), spec.sources(function)
    if not function.takes_images:
        searched = thorough or function.lengths != ANY_LENGTH
        subject = replace(subject, longest_tried=max(contract.THOROUGH if searched else function.trial_sizes))
    if isinstance(spec.source, str):
        digests = sources.digest(files), hashlib.sha256(answer).hexdigest()
        subject = replace(subject, identity=f"{spec} on {spec.backend}: {digests}")
    return replace(subject, cost=known or cost.timed(function), recipe=Recipe.of(spec, function, files))


def examine_briefly(spec: Spec, known: CostClass | None, sizes: tuple[int, ...], function: Function) -> SchemeSubject:
    """Describe a scheme that fails on some input, by calling it on few sizes. That may fail too."""
    function.trial_sizes = tuple(size * function.block_size for size in sizes)
    contract.check(function, spec.open(checked=False))
    recipe = Recipe.of(spec, function, spec.sources(function))
    return replace(SchemeSubject.of(spec, function), cost=known or cost.of_calls(function)[0], recipe=recipe)


def _first_answer(function: Function) -> tuple[bytes, float]:
    """Call the scheme twice on one input, and time the second call. A slow scheme's contract gets no other check."""
    inputs = [draw(0, "identity", size) for size in (function.key_size, function.nonce_size, function.trial_sizes[0])]
    try:
        answer, start = function(*inputs).tobytes(), time.perf_counter()
    except SchemeRaised:  # the contract will tell a refused length from a fault
        return b"", 0.0
    if function(*inputs).tobytes() != answer:
        raise BadInput(f"{function.name} is not deterministic: the same input gave two different outputs")
    return answer, time.perf_counter() - start
