"""The native loop that repeats a tag's launches, against a driver made of Python functions. It needs no GPU."""

import ctypes
import struct
from ctypes import POINTER, c_int, c_size_t, c_uint

import pytest

from cipherassay import _native
from cipherassay.backends.cuda.kernel import Kernel, Launch
from cipherassay.backends.cuda.memory import DeviceArray

CONTEXT, STREAM, ADDRESS = 0xC0, 0x57, 0x7F00_0000_1000
ILLEGAL_ADDRESS = 700


class Driver:
    def __init__(self, context=CONTEXT, ordinal=0, status=0):
        """The memory lies in `context` on GPU `ordinal`, and the kernel ends with `status`."""
        self.calls, self.flag = [], ctypes.c_uint32(1)

        def note(*call):
            self.calls.append(call)
            return 0

        def attributes(count, wanted, answers, address):
            c_size_t.from_address(answers[0]).value, c_int.from_address(answers[1]).value = context, ordinal
            return 0

        def launch(function, blocks, _, __, threads, ___, ____, shared, stream, arguments, extra):
            self.flag.value |= not status
            parameters = ctypes.string_at(extra[1], c_size_t.from_address(extra[3]).value)
            return note("launch", function, blocks, threads, shared, stream, parameters)

        functions = [
            (lambda context: note("push", context), c_size_t),
            (lambda _: note("pop"), c_size_t),
            (lambda: note("wait for all"),),
            (lambda stream: note("wait", stream) + status, c_size_t),
            (attributes, c_uint, c_size_t, POINTER(c_size_t), c_size_t),
            (launch, c_size_t, *[c_uint] * 7, c_size_t, c_size_t, POINTER(c_size_t)),
        ]
        self._functions = [ctypes.CFUNCTYPE(c_int, *types)(function) for function, *types in functions]
        addresses = struct.pack("6P", *(ctypes.cast(each, ctypes.c_void_p).value for each in self._functions))
        self.launches = _native.Launches(addresses, CONTEXT, 0, ctypes.addressof(self.flag))
        kernel, message = Kernel("none", "none", "4sIIPP", shared=64), DeviceArray(0, 9, None)
        kernel.handle = 0xF0
        self.launches.add(
            *Launch(kernel, 3, 128, (b"abcd", 1, 2, message, DeviceArray(16, 1, None))).for_driver(message)
        )


def launch_of(address, stream=STREAM):
    return "launch", 0xF0, 3, 128, 64, stream, struct.pack("4sIIPP", b"abcd", 1, 2, address, 16)


def test_each_replay_takes_its_own_address():
    driver = Driver()
    assert driver.launches.run(ADDRESS, STREAM, False) == driver.launches.run(ADDRESS + 16, STREAM, True) == 0
    assert driver.calls == [
        *[("push", CONTEXT), launch_of(ADDRESS), ("pop",)],
        *[("push", CONTEXT), ("wait for all",), launch_of(ADDRESS + 16), ("pop",)],
    ]


def test_a_kernel_that_never_raises_the_flag_is_left_to_the_driver():
    driver = Driver(status=ILLEGAL_ADDRESS)
    assert driver.launches.run(ADDRESS, STREAM, False) == ILLEGAL_ADDRESS
    assert driver.calls[-2:] == [("wait", STREAM), ("pop",)]


def test_the_context_that_owns_the_memory_is_awaited():
    driver = Driver(context=CONTEXT + 1)
    assert driver.launches.run(ADDRESS, STREAM, False) == 0
    assert driver.calls[1:-1] == [("push", CONTEXT + 1), ("wait for all",), ("pop",), launch_of(ADDRESS, stream=0)]


@pytest.mark.parametrize("place", [{"ordinal": 1}, {"context": 0, "ordinal": -2}])
def test_foreign_memory_is_not_touched(place):
    driver = Driver(**place)
    assert driver.launches.run(ADDRESS, STREAM, False) == _native.FOREIGN_MEMORY
    assert driver.calls == [("push", CONTEXT), ("pop",)]
