"""Records which call of a user's scheme a process is in, in memory that its parent can read even after a crash."""

import ctypes
import mmap
import os
import pickle
import signal
import sys
from collections.abc import Callable
from typing import Any, Self

from cipherassay.support.text import counted

OUTSIDE, LOADING = -1, -2
_LONGEST_NAME = 1000
_SET_PARENT_DEATH_SIGNAL = 1  # from Linux's prctl.h


class Pulse(ctypes.Structure):
    """One process's record in shared memory. Its parent reads it to learn which call is running, or has failed."""

    _fields_ = (
        ("calls", ctypes.c_int64),  # how many have begun
        ("size", ctypes.c_int64),  # the bytes of the current call, or else OUTSIDE or LOADING
        ("row", ctypes.c_int64),  # which call of a batch a compiled scheme is in; the native loop writes it
        ("progress", ctypes.c_double),  # the share of a long step that is done, if the step reports it
        ("noted_size", ctypes.c_int64),  # the length of the pickled call that follows this structure
        ("has_answered", ctypes.c_bool),  # whether a call has returned; the first may compile code or start a program
        ("name", ctypes.c_char * _LONGEST_NAME),
    )
    tracing = False
    """Whether this process notes the arguments of each call. That is slow, so only a repeated job does."""

    @classmethod
    def open(cls, descriptor: int | None = None) -> Self:
        """Make a new pulse, or open another process's pulse by its file `descriptor`."""
        descriptor = os.memfd_create("pulse") if descriptor is None else descriptor
        os.ftruncate(descriptor, ctypes.sizeof(cls))
        pulse = cls.from_buffer(mmap.mmap(descriptor, ctypes.sizeof(cls)))
        pulse.descriptor, pulse.row_address, pulse.size = descriptor, ctypes.addressof(pulse) + cls.row.offset, OUTSIDE
        return pulse

    def enter(self, name: str, size: int) -> None:
        self.name = os.fsencode(name)[:_LONGEST_NAME]
        self.beat(size)

    def beat(self, size: int) -> None:
        """Record that a call for `size` bytes begins."""
        self.calls += 1
        self.size = size

    def note(self, call: object) -> None:
        """Record the call that is about to be made, or None once it has returned."""
        self.calls += 1
        self.noted_size = os.pwrite(self.descriptor, pickle.dumps(call), ctypes.sizeof(self)) if call else 0

    @property
    def noted(self) -> Any:
        return pickle.loads(os.pread(self.descriptor, size, ctypes.sizeof(self))) if (size := self.noted_size) else None

    @property
    def inside(self) -> bool:
        return self.size != OUTSIDE

    def says(self, what: str) -> str:
        """Say what happened and when, as in 'Mine crashed in a call for 33 bytes'."""
        phases = {OUTSIDE: "between calls", LOADING: "while loading"}
        phase = phases.get(self.size, f"in a call for {counted(self.size, 'byte')}")
        return f"{os.fsdecode(self.name) or 'a worker'} {what} {phase}"

    def ended(self, status: int) -> str:
        """Describe how the process ended, given its exit code."""
        return self.says(f"crashed ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}")


current = Pulse.open()
"""This process's pulse. A parent gives each of its workers a new one."""


def supervise(complain: Callable[[str], int]) -> None:
    """Fork, and continue in the child. If a scheme kills the child, the parent calls `complain` and exits with that.

    Call it before any thread or the GPU is started.
    """
    global current
    current = Pulse.open()  # the one inherited from a fork is shared with its other children
    sys.stdout.flush()
    if not (child := os.fork()):
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        return
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: os.kill(child, received))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if current.inside:
        os._exit(complain(current.ended(status)))
    os._exit(status if status >= 0 else 128 - status)
