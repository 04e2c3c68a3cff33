"""Accepts every call, except the one that GPU_FAULT makes fail. It runs no kernel, but knows the trial's answer."""

import os
import signal
from unittest.mock import MagicMock

FAULT = os.environ["GPU_FAULT"]
if FAULT == "PyCUDA is for another CUDA":
    raise ImportError("libcurand.so.10: cannot open shared object file")


class Error(Exception):
    pass


class MemoryError(Error):
    pass


def __getattr__(name):
    return getattr(_calls, name)


def memcpy_dtoh_async(target, *_):
    if FAULT == "kernel crashes":
        os.kill(os.getpid(), signal.SIGKILL)
    target[:] = 0 if FAULT == "wrong answer" else list(b"abcd")


_calls = MagicMock()
_calls.get_driver_version.return_value = 13000
_device = _calls.Device()
_device.compute_capability.return_value = divmod(int(os.environ["GPU_ARCHITECTURE"]), 10)
_device.name.return_value, _device.total_memory.return_value = "Stand-in", 2**34
_function = _calls.module_from_file().get_function().prepare()
_function.num_regs, _function.shared_size_bytes = 32, 0

if FAULT == "busy":
    _device.retain_primary_context.side_effect = Error("device(s) is/are busy or unavailable")
if FAULT == "driver is too old":
    _calls.module_from_file.side_effect = Error("device kernel image is invalid")
