"""Memory of every kind and size, threads, worker processes and failures."""

import itertools
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cipherassay
from cipherassay import BadInput, Unavailable
from cipherassay.backends import cuda
from cipherassay.backends.cuda import device, memory, pipeline
from cipherassay.backends.cuda.kernel import Kernel

pytestmark = pytest.mark.gpu

KEY, NONCE = bytes(range(32)), bytes(16)
DATA = np.random.default_rng(1).integers(0, 256, 100_003, np.uint8)


def keyed(name, backend="cuda"):
    return cipherassay.scheme(name, backend).prepare(KEY, NONCE)


def pinned_copy(data):
    result = memory.pinned(data.size)
    result[:] = data
    return result


PLACES = {
    "pageable": np.copy,
    "pinned": pinned_copy,
    "device": memory.upload,
    "misaligned": lambda data: memory.upload(bytes(3) + data.tobytes())[3:],
}


@pytest.fixture(params=[False, True], ids=["at-once", "in-pieces"])
def staging(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(memory, "SMALL", 0)
        monkeypatch.setattr(pipeline, "PIECE", 6 << 10)
        monkeypatch.setattr(pipeline, "_SHARE", 1000)
        pipeline._slots.cache_clear()
    yield
    pipeline._slots.cache_clear()


@pytest.mark.sanitized
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_a_message_anywhere(staging, place):
    mac, message, expected = keyed("dkema"), place(DATA), keyed("dkema", "cpu").tag(DATA)
    assert mac.tag(message) == expected
    state, cuts = mac.start(), [0, 0, 5, 7, 32, 50_001, DATA.size]
    for start, stop in itertools.pairwise(cuts):
        state.update(message[start:stop])
    assert state.finalize() == state.finalize() == expected


@pytest.mark.parametrize("offset", [0, 1001])
@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_encryption_from_anywhere_to_anywhere(staging, place, offset):
    cipher, expected = keyed("essence"), bytes(keyed("essence", "cpu").encrypt(DATA, offset))
    source = place(DATA)
    result = cipher.encrypt(source, offset)
    assert bytes(result) == expected and memory.on_device(result) == memory.on_device(source)
    for out in [*(other(np.zeros_like(DATA)) for other in PLACES.values()), source]:
        assert cipher.encrypt(source, offset, out=out) is out
        assert bytes(out) == expected


@pytest.mark.parametrize("place", PLACES.values(), ids=PLACES)
def test_output_that_overlaps_the_input(staging, place):
    room = place(DATA)
    keyed("essence").encrypt(room[:-16], out=room[16:])
    assert bytes(room[16:]) == bytes(keyed("essence", "cpu").encrypt(DATA[:-16]))


def test_pinned_memory_is_recognised():
    assert memory.is_pinned(memory.pinned(100)[3:]) and not memory.is_pinned(DATA)


def test_device_output_of_the_wrong_size():
    with pytest.raises(BadInput, match="out holds 9 bytes"):
        keyed("essence").keystream(10, out=memory.empty(9))


def test_more_than_4_gib():
    size = 2**32 + 2**20 + 5
    with device.current() as gpu:
        free = gpu.cuda.mem_get_info()[0]
    if min(free, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2) < size + 2**30:
        pytest.skip("needs 5 GiB on the GPU and 10 GiB on the host")
    host = np.asarray(keyed("essence", "cpu").keystream(size))
    resident = keyed("essence").keystream(size, out=memory.empty(size))
    for name in ("dkema", "dkema-listing"):
        assert keyed(name).tag(resident) == keyed(name).tag(host) == keyed(name, "cpu").tag(host)
    for name in ("dkema-stream", "essence"):
        keyed(name).encrypt(resident, out=resident)
        keyed(name).encrypt(host, out=host)
    expected = keyed("dkema", "cpu").tag(keyed("dkema-stream", "cpu").keystream(size, out=np.empty_like(host)))
    assert keyed("dkema").tag(resident) == keyed("dkema", "cpu").tag(host) == expected


def test_out_of_memory_is_one_line_and_does_no_harm():
    with pytest.raises(Unavailable, match=r"^the GPU is out of memory: .* needed, .* free$"):
        memory.empty(1 << 42)
    assert keyed("dkema").tag(DATA) == keyed("dkema", "cpu").tag(DATA)


def test_a_cuda_error_is_one_line_and_does_no_harm():
    with pytest.raises(Unavailable, match=r"^CUDA error: .*$"):
        Kernel("ceilings", "copy_ceiling", "PPQ").launch(0, None, None, 0)
    assert keyed("dkema").tag(DATA) == keyed("dkema", "cpu").tag(DATA)


def test_dropped_arrays_give_their_memory_back():
    with device.current() as gpu:
        quarter = gpu.cuda.mem_get_info()[0] // 4
    assert [memory.empty(quarter).size for _ in range(6)] == [quarter] * 6


def test_threads_share_the_gpu(staging):
    def work(backend, size):
        return keyed("dkema", backend).tag(keyed("essence", backend).encrypt(DATA[:size]))

    sizes = range(1, DATA.size, 9001)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda size: work("cuda", size), sizes)) == [work("cpu", size) for size in sizes]


def test_describe():
    described = cuda.describe()
    assert described["architecture"].startswith("sm_") and described["compiler"].startswith("nvcc ")


WORKERS = """
import multiprocessing, os, sys, threading, cipherassay

mac = cipherassay.scheme("dkema", backend="cuda")

def tag(size):
    return mac.tag(bytes(32), bytes(16), bytes(size))

if __name__ == "__main__":
    method, when = sys.argv[1:]
    if when == "after":
        first_user = threading.Thread(target=tag, args=[1 << 19])
        first_user.start()
        first_user.join()
    expected = [cipherassay.scheme("dkema").tag(bytes(32), bytes(16), bytes(size)) for size in range(4)]
    try:
        with multiprocessing.get_context(method).Pool(2) as pool:
            print(pool.map(tag, range(4)) == expected)
    except cipherassay.Unavailable as error:
        print(error)
    if not os.fork():
        sys.exit()  # a child that cleans up after itself must leave the parent's resources alone
    assert os.wait()[1] == 0 and tag(3) == expected[3]
"""


@pytest.mark.parametrize(
    ("method", "when", "outcome"),
    [("fork", "before", "True"), ("spawn", "after", "True"), ("fork", "after", "forked after its parent used the GPU")],
)
def test_worker_processes(tmp_path, method, when, outcome):
    (script := tmp_path / "workers.py").write_text(WORKERS)
    command = [sys.executable, "-W", "ignore::DeprecationWarning", script, method, when]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "") and outcome in done.stdout
