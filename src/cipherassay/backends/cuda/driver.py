"""Calls NVIDIA's driver: through PyCUDA, and directly for the few functions that PyCUDA does not wrap."""

import ctypes
import functools
import importlib
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any

from cipherassay.errors import Unavailable

_LIBRARY = "libcuda.so.1"

# From cuda.h.
_ERROR_NO_DEVICE = 100
_POINTER_CONTEXT, _POINTER_MEMORY_TYPE, _POINTER_DEVICE_ORDINAL = 1, 2, 9
_MEMORY_TYPE_HOST = 1
_MAX_DYNAMIC_SHARED_SIZE = 8
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76

_PROBE = f"""
from ctypes import CDLL, byref, c_int
cuda, device, major, minor = CDLL({_LIBRARY!r}), c_int(), c_int(), c_int()
status = cuda.cuInit(0) or cuda.cuDeviceGet(byref(device), 0)
status = status or cuda.cuDeviceGetAttribute(byref(major), {_CAPABILITY_MAJOR}, device)
status = status or cuda.cuDeviceGetAttribute(byref(minor), {_CAPABILITY_MINOR}, device)
print(status, 10 * major.value + minor.value)
"""

_PATIENCE = 120
"""Seconds for a child's answer. Many GPUs that are all asleep can take a minute to start."""

DEFAULT_STREAM = 1
"""The legacy default stream, in cuda.h and in the array interface alike."""

_REPLAY_CALLS = (  # `Driver` in kernels/cpu/replay_python.cpp
    "cuCtxPushCurrent_v2",
    "cuCtxPopCurrent_v2",
    "cuCtxSynchronize",
    "cuStreamSynchronize",
    "cuPointerGetAttributes",
    "cuLaunchKernel",
)


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(_LIBRARY)
    except OSError as error:
        if not str(error).startswith(f"{_LIBRARY}: cannot open"):
            raise Unavailable(f"no GPU: NVIDIA's driver for CUDA cannot be loaded: {error}") from None
        raise Unavailable(f"no GPU: the cuda backend needs NVIDIA's driver, and {_LIBRARY} was not found") from None


@functools.cache
def pycuda() -> Any:
    """The module `pycuda.driver`."""
    try:
        return importlib.import_module("pycuda.driver")
    except ModuleNotFoundError as error:
        raise Unavailable(f"the cuda backend needs PyCUDA ({error}); install the `cuda` extra") from None
    except (ImportError, OSError) as error:
        raise Unavailable(f"PyCUDA cannot be loaded: {error}") from None


def ask_child(*arguments: str) -> str:
    """Run Python with these arguments, and return its last line. A driver that crashes or hangs does so there."""
    command = [sys.executable, *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"the GPU does not answer within {_PATIENCE} seconds") from None
    if done.returncode or not done.stdout.strip():
        cause = signal.strsignal(-done.returncode) if done.returncode < 0 else done.stderr.strip().rpartition("\n")[2]
        raise Unavailable(f"a trial of the GPU failed: {cause or f'status {done.returncode}'}")
    return done.stdout.splitlines()[-1]


@functools.cache
def probe() -> int:
    """Find the GPU's architecture, such as 90. A child asks, since a process that starts CUDA can no longer fork."""
    _library()
    status, architecture = map(int, ask_child("-I", "-S", "-c", _PROBE).split())
    if status == _ERROR_NO_DEVICE:
        raise Unavailable("no GPU: NVIDIA's driver finds no device; check nvidia-smi and CUDA_VISIBLE_DEVICES")
    if status != 0:
        raise Unavailable(f"no GPU: NVIDIA's driver does not start: {_explain(status)}")
    return architecture


def _explain(status: int) -> str:
    text = ctypes.c_char_p()
    _library().cuGetErrorString(status, ctypes.byref(text))
    return text.value.decode() if text.value else "unknown error"


def _pointer_attribute(attribute: int, address: int, kind: Any = ctypes.c_int) -> int | None:
    """Ask the driver for an attribute of an address. Return None if it does not know the address."""
    value = kind(-1)
    wanted, answers = ctypes.c_int(attribute), ctypes.pointer(value)
    status = _library().cuPointerGetAttributes(1, ctypes.byref(wanted), ctypes.byref(answers), ctypes.c_uint64(address))
    return value.value if status == 0 and value.value >= 0 else None


def is_pinned(address: int, size: int) -> bool:
    """Whether host memory is page-locked, by whichever library."""
    ends = (address, address + size - 1)
    return all(_pointer_attribute(_POINTER_MEMORY_TYPE, end) == _MEMORY_TYPE_HOST for end in ends)


def device_of(address: int) -> int | None:
    """The number of the GPU that holds this memory."""
    return _pointer_attribute(_POINTER_DEVICE_ORDINAL, address)


def context_of(address: int) -> int | None:
    """The context that allocated this memory. Memory from a pool or a mapped range has none."""
    return _pointer_attribute(_POINTER_CONTEXT, address, ctypes.c_ssize_t) or None


def wait_for_context(handle: int) -> None:
    _call("cuCtxPushCurrent_v2", context := ctypes.c_size_t(handle))
    try:
        _call("cuCtxSynchronize")
    finally:
        _library().cuCtxPopCurrent_v2(ctypes.byref(context))


def wait_for_stream(handle: int) -> None:
    """Wait for another library's stream. The array interface's 1 and 2 are the driver's default streams too."""
    if status := _library().cuStreamSynchronize(ctypes.c_void_p(handle)):
        raise Unavailable(f"CUDA error on the array's stream: {_explain(status)}")


def failure(status: int) -> Unavailable:
    return Unavailable(f"CUDA error: {_explain(status)}")


def _call(function: str, *arguments: object) -> None:
    if status := getattr(_library(), function)(*arguments):
        raise failure(status)


def load_module(cubin: Path) -> int:
    module = ctypes.c_size_t()
    _call("cuModuleLoad", ctypes.byref(module), os.fsencode(cubin))
    return module.value


def load_function(module: int, name: str, shared: int) -> int:
    """The handle of a kernel that may use so many bytes of dynamic shared memory."""
    function = ctypes.c_size_t()
    _call("cuModuleGetFunction", ctypes.byref(function), ctypes.c_size_t(module), name.encode())
    if shared:
        _call("cuFuncSetAttribute", function, _MAX_DYNAMIC_SHARED_SIZE, shared)
    return function.value


@functools.cache
def for_replays() -> bytes:
    addresses = [ctypes.cast(getattr(_library(), name), ctypes.c_void_p).value for name in _REPLAY_CALLS]
    return struct.pack(f"{len(addresses)}P", *addresses)
