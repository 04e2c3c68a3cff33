"""The schemes of an evaluation: what each is, what it can do, and how long it takes."""

import functools
import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cipherassay.inputs import streams
from cipherassay.schemes.function import Function
from cipherassay.schemes.loaders.guard import SchemeFault
from cipherassay.schemes.modes import InCounterMode, OneBlock
from cipherassay.schemes.spec import Spec
from cipherassay.support import sources
from cipherassay.support.buffers import ByteArray
from cipherassay.support.trials import Trials, draw

MESSAGE_BYTES = 64
"""The length of the messages whose tags are examined."""
LEAST_NONCE = 8
"""A battery's stream counts through the nonces if they have so many bytes."""

_LONG_ENOUGH, _SLOW = 0.02, 0.5  # seconds: for a timing, and for one that is not repeated
_RUN_UP = 0.1  # seconds of keystream, which a cipher that really seeks skips


@dataclass(frozen=True)
class Participant:
    spec: Spec
    name: str
    kind: str
    key_size: int
    nonce_size: int
    tag_size: int
    block_size: int
    usual_size: int
    encrypts: bool
    invertible: bool
    has_keystream: bool
    one_time: bool
    on_gpu: bool
    warning: str
    identity: str
    """It changes with the scheme's sources and parameters. Empty for an object, whose sources we cannot know."""
    baseline: bool = False
    costs: dict[str, Any] = field(default_factory=dict, compare=False)
    """As `time_calls` gives them."""

    @property
    def sizes(self) -> str:
        sizes = {"key": self.key_size, "nonce": self.nonce_size, "block": self.block_size * self.in_blocks}
        sizes["tag" if self.key_size else "digest"] = self.tag_size
        return ", ".join(f"{size}-byte {what}" for what, size in sizes.items() if size)

    @property
    def in_blocks(self) -> bool:
        return self.kind == "block cipher"

    def without_path(self, text: str) -> str:
        """Errors name a scheme by its file, which does not belong in a paper."""
        source = self.spec.source
        rest = text.removeprefix(f"{source if isinstance(source, str) else source.name} ").strip()
        return text if rest == text.strip() else f"it {rest}"


class Step(NamedTuple):
    """One job of a worker, and one file of the journal."""

    subject: Participant
    key: tuple[Any, ...]
    """All that decides the outcome, beside the scheme."""
    task: Callable[[Function], Any]
    seconds: float = 0.1
    """An estimate, for the order of the work and for showing progress."""


def describe(spec: Spec, function: Function) -> dict[str, Any]:
    """The fields of a `Participant` that need the open scheme."""
    shared = ("kind", "key_size", "nonce_size", "tag_size", "block_size", "usual_size")
    facts = {name: getattr(function, name) for name in (*shared, "encrypts", "invertible", "has_keystream")}
    identity = ""
    if isinstance(spec.source, str):
        key, nonce = draw(0, "identity/key", function.key_size), draw(0, "identity/nonce", function.nonce_size)
        answer = hashlib.sha256(function(key, nonce, bytes(function.trial_sizes[-1])).tobytes()).hexdigest()
        identity = f"{spec} on {spec.backend}: {sources.digest(spec.sources(function))}, {answer}"
    return facts | {
        "name": spec.name or function.name + spec.brackets,
        "one_time": getattr(function.scheme, "one_time", False),
        "on_gpu": function.scheme.backend == "cuda",
        "warning": "" if function.builtin else function.scheme.warning,
        "identity": identity,
    }


def baselines(subject: Participant) -> list[Spec]:
    """Sound schemes that do the same job. Beside a scheme on the GPU, they are those that run there too."""
    if subject.in_blocks:
        return [Spec("aes-ecb", name="aes"), Spec("aes-gcm")]
    if subject.encrypts:
        names = ["aes-ctr", "chacha20"]
    elif subject.key_size:
        names = ["aes-gmac", "poly1305"] if subject.on_gpu else ["hmac-sha256", "aes-cmac"]
    else:
        names = ["sha3-256", "parallelhash128" if subject.on_gpu else "hmac-sha256"]
    return [Spec(name) for name in (*names, "aes-gcm")]


def for_tags(subject: Participant, function: Function) -> Function:
    return OneBlock(function) if subject.in_blocks else function


def for_images(subject: Participant, function: Function) -> Function:
    """A block cipher alone must show which blocks are equal, so it encrypts images in counter mode."""
    return InCounterMode(function) if subject.in_blocks else function


def battery_source(function: Function) -> str:
    """Where there is a nonce, no two outputs of the stream share it."""
    offered = streams.sources(function)
    return "nonces" if "nonces" in offered and function.nonce_size >= LEAST_NONCE else offered[0]


def time_calls(
    subject: Participant, images: Mapping[str, Sequence[ByteArray]], longest: float, function: Function
) -> dict[str, Any]:
    """Seconds for a call under a key of its own, for a byte of a battery's stream, and for each shape of image.

    Each image comes in rising sizes, and one that would take over `longest` is not tried. A refusal is text.
    `runs_up` says that a keystream reaches an offset only by making all before it.
    """
    size = MESSAGE_BYTES if subject.tag_size or subject.has_keystream else function.usual_size
    stream = functools.partial(streams.by_key(function, source=battery_source(function)), 0)
    end = stream().end

    def calls(count: int) -> None:
        trials = Trials(0, "timing", count)
        function(trials.rows("key", function.key_size), trials.rows("nonce", function.nonce_size), bytes(size))

    def read(count: int, offset: int = 0) -> None:
        stream().read(np.empty(count, np.uint8), offset)  # a new stream, which has kept nothing

    calls(1)  # a scheme may compile itself, or fill its tables, on first use
    least = min(1 << 14 if function.has_keystream else function.output_size(function.usual_size), end)
    costs: dict[str, Any] = {"call": _seconds_each(calls, 1, 1 << 16)}
    costs["byte"] = _seconds_each(read, least, min(end, 1 << 24))
    if function.has_keystream and not function.builtin:
        far = max(1 << 16, min(int(_RUN_UP / costs["byte"]), 1 << 26))
        near, distant = (_seconds_each(functools.partial(read, offset=at), 1, 1) for at in (0, far))
        costs["runs_up"] = not function.seeks or distant > 5 * near + _RUN_UP / 50
    for versions in images.values() if subject.encrypts else ():
        for image in versions:
            if str(image.shape) not in costs:
                costs[str(image.shape)] = _time_image(subject, for_images(subject, function), image)
            if not isinstance(cost := costs[str(image.shape)], str) and 4 * cost > longest:
                break
    return costs


def _time_image(subject: Participant, cipher: Function, image: ByteArray) -> float | str:
    key, nonce = draw(0, "timing/key", cipher.key_size), draw(0, "timing/nonce", cipher.nonce_size)
    try:
        return _seconds_each(lambda _: cipher.shaped(image.shape).ciphertexts(key, nonce, image.ravel()), 1, 1)
    except SchemeFault as refusal:
        return subject.without_path(str(refusal))


def _seconds_each(work: Callable[[int], object], count: int, most: int) -> float:
    """The count grows until the work can be timed. Unless it is slow, the best of three timings counts."""

    def timed() -> float:
        start = _own_clock()
        work(count)
        return max(_own_clock() - start, 1e-7)

    while True:
        seconds = timed()
        if seconds < _SLOW and (seconds >= _LONG_ENOUGH or count == most):
            seconds = min(seconds, timed(), timed())
        if seconds >= _LONG_ENOUGH or count == most:
            return seconds / count
        count = min(4 * count, most)


def _own_clock() -> float:
    """Where Linux tells, it leaves out the time spent waiting for a core, so that a busy machine changes no plan."""
    try:
        waited = int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9
    except OSError:
        waited = 0
    return time.perf_counter() - waited
