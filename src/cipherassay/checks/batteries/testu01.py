"""TestU01's batteries, one test to a process. kernels/testu01/driver.cpp describes the conversation."""

import mmap
import os
import subprocess
import tempfile
from collections.abc import Iterator
from typing import IO

import numpy as np

from cipherassay.checks.batteries import testu01_build
from cipherassay.checks.batteries.catalog import Battery
from cipherassay.checks.batteries.feeds import CAPACITY, Feed
from cipherassay.checks.batteries.journal import Statistic
from cipherassay.checks.batteries.program import Program, ProgramOutput
from cipherassay.errors import Unavailable
from cipherassay.support.buffers import ByteArray
from cipherassay.support.parsing import format_size


class TestU01(Program):
    def __init__(self) -> None:
        self._driver, self.version = testu01_build.driver()

    def run(self, battery: Battery, test: int, feed: Feed) -> Iterator[ProgramOutput]:
        with _shared_file() as shared, tempfile.TemporaryFile("w+", errors="replace") as messages:
            shared.truncate(CAPACITY)
            room = np.frombuffer(mmap.mmap(shared.fileno(), CAPACITY), np.uint8)
            command = [str(each) for each in (self._driver, battery.name, test, 8 * battery.size, shared.fileno())]
            pipe = subprocess.PIPE
            with subprocess.Popen(
                command, bufsize=1, text=True, stdin=pipe, stdout=pipe, stderr=messages, pass_fds=[shared.fileno()]
            ) as process:
                try:
                    outcome = _converse(process, battery, feed, room)
                    status = 0 if outcome else process.wait()
                finally:
                    process.kill()
            if outcome is None:
                messages.seek(0)
                message = " ".join(messages.read().replace("*", "").split())[-300:] or f"status {status}"
                raise Unavailable(f"TestU01 stopped in test {test} of {battery.title}: {message}")
        yield outcome


def _converse(process: subprocess.Popen[str], battery: Battery, feed: Feed, room: ByteArray) -> ProgramOutput | None:
    assert process.stdin is not None and process.stdout is not None
    statistics: list[Statistic] = []
    for line in process.stdout:
        match line.split(maxsplit=2):
            case ["more"] if feed.served >= battery.part:
                # Some tests wait for an event, such as a value in an interval. On random data they end long before.
                return ProgramOutput((Statistic(f"no end within {format_size(battery.part)}", 0.0),), feed.served, 0.0)
            case ["more"]:
                piece = feed.next(room[: battery.part - feed.served])
                os.write(process.stdin.fileno(), b"%d\n" % (piece.size // 4))
            case ["p", value, name]:
                statistics.append(Statistic(name.strip(), float(value)))
            case ["done", words, seconds]:
                if (read := 4 * int(words)) and not statistics:  # as the run test does when all bits are equal
                    statistics.append(Statistic("abandoned by TestU01", 0.0))
                return ProgramOutput(tuple(statistics), read, float(seconds))
    return None


def _shared_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # never written to a disk
        return os.fdopen(os.memfd_create("stream"), "r+b")
    return tempfile.TemporaryFile()
