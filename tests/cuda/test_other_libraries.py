"""Device arrays of CuPy, PyTorch and PyCUDA, in and out without a copy."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import cipherassay
from cipherassay import BadInput
from cipherassay.backends.cuda import memory

pytestmark = pytest.mark.gpu

KEY, NONCE = bytes(range(32)), bytes(16)
DATA = np.random.default_rng(2).integers(0, 256, 1 << 18, np.uint8)
BUSY_CYCLES = 200_000_000  # a tenth of a second: far longer than a call that failed to wait would take


def keyed(name, backend="cuda"):
    return cipherassay.scheme(name, backend).prepare(KEY, NONCE)


@pytest.fixture(params=["cupy", "torch"])
def library(request):
    module = pytest.importorskip(request.param)
    if request.param == "cupy":
        spin = "__global__ void spin(long long n) { for (long long t = clock64(); clock64() - t < n;) {} }"
        kernel = module.RawKernel(f'extern "C" {spin}', "spin")
        return SimpleNamespace(
            array=module.asarray,
            address=lambda array: array.data.ptr,
            to_host=module.asnumpy,
            new_stream=lambda: module.cuda.Stream(non_blocking=True),
            keep_busy=lambda: kernel((1,), (1,), (np.int64(BUSY_CYCLES),)),
        )
    return SimpleNamespace(
        array=lambda data: module.as_tensor(data, device="cuda"),
        address=lambda array: array.data_ptr(),
        to_host=lambda array: array.cpu().numpy(),
        new_stream=lambda: module.cuda.stream(module.cuda.Stream()),
        keep_busy=lambda: module.cuda._sleep(BUSY_CYCLES),
    )


@pytest.mark.parametrize("start", [0, 3])
def test_in_and_out(library, start):
    array, expected = library.array(DATA)[start:], bytes(keyed("essence", "cpu").encrypt(DATA[start:]))
    assert memory.view(array).address == library.address(array)
    assert keyed("dkema").tag(array) == keyed("dkema", "cpu").tag(DATA[start:])
    result = keyed("essence").encrypt(array)
    taken = library.array(result)
    assert library.address(taken) == result.address
    del result
    assert library.to_host(taken).tobytes() == expected
    assert keyed("essence").encrypt(array, out=array) is array
    assert library.to_host(array).tobytes() == expected


def test_any_type_and_shape(library):
    for table in (DATA.view(np.int32).reshape(64, -1), DATA[:990].reshape(10, 99), DATA[:0]):
        assert keyed("dkema").tag(library.array(table)) == keyed("dkema", "cpu").tag(table)
        assert (keyed("dkema").tag_many(library.array(table)) == keyed("dkema", "cpu").tag_many(table)).all()


def test_pending_work_on_a_stream_is_awaited(library):
    mac, cipher = keyed("dkema"), keyed("essence")
    source, late = library.array(DATA), library.array(np.zeros_like(DATA))
    mac.tag(cipher.encrypt(late))  # loading the kernels would wait too
    with library.new_stream():
        for _ in range(2):  # and so would loading the library's, the first time
            library.keep_busy()
            late[:] = source
            assert mac.tag(late) == keyed("dkema", "cpu").tag(DATA)
            library.keep_busy()
            late[:] = 0
            cipher.keystream(DATA.size, out=late)
            assert library.to_host(late).tobytes() == bytes(keyed("essence", "cpu").keystream(DATA.size))


PYCUDA = """
import importlib, sys
import numpy as np, cipherassay
from cipherassay.backends.cuda import build
from pycuda import compiler, gpuarray

importlib.import_module(sys.argv[1])
source = "__global__ void late(char* p, long long n) { for (long long t = clock64(); clock64() - t < n;) {} ++*p; }"
late = compiler.SourceModule(source, nvcc=str(build.nvcc())).get_function("late")
data = np.zeros(9999, np.uint8)
array = gpuarray.to_gpu(data)
for name, method in 2 * [("dkema", "tag"), ("essence", "encrypt")]:
    cpu, gpu = (getattr(cipherassay.scheme(name, on).prepare(bytes(32), bytes(16)), method) for on in ("cpu", "cuda"))
    late(array, np.int64(sys.argv[2]), block=(1, 1, 1))
    data[0] += 1
    assert bytes(gpu(array)) == bytes(cpu(data)), name
"""


@pytest.mark.parametrize("start", ["pycuda.autoprimaryctx", "pycuda.autoinit"], ids=["our context", "its own context"])
def test_pending_work_of_pycuda_is_awaited(start):
    done = subprocess.run([sys.executable, "-c", PYCUDA, start, str(BUSY_CYCLES)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_scattered_arrays_are_refused(library):
    array = library.array(DATA)
    for scattered in (array[::2], array.reshape(512, -1).T):
        with pytest.raises(BadInput, match="not contiguous"):
            keyed("dkema").tag(scattered)


def test_pinned_tensors_and_tensors_with_gradients():
    torch = pytest.importorskip("torch")
    assert memory.is_pinned(torch.from_numpy(DATA).pin_memory().numpy())
    with pytest.raises(BadInput, match="detach"):
        keyed("dkema").tag(torch.ones(4, device="cuda", requires_grad=True))


def test_interfaces_that_cannot_be_used():
    array = memory.zeros(16)

    def described(**changes):
        return SimpleNamespace(__cuda_array_interface__=array.__cuda_array_interface__ | changes)

    with pytest.raises(BadInput, match="read-only"):
        keyed("essence").keystream(16, out=described(data=(array.address, True)))
    with pytest.raises(BadInput, match="masked"):
        keyed("dkema").tag(described(mask=array))
    with pytest.raises(BadInput, match="on no GPU"):
        keyed("dkema").tag(described(data=(DATA.ctypes.data, False)))
