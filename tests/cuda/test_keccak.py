"""Each way in which a batch reaches the GPU. tests/schemes has the digests' own tests."""

import hashlib
from types import SimpleNamespace

import numpy as np
import pytest
from strategies import noise

from cipherassay import BadInput, scheme
from cipherassay.backends.cuda import batch, keccak, memory, pipeline

pytestmark = pytest.mark.gpu


def rows_on_device(data, count, shift=0):
    array = memory.upload(bytes(shift) + data)[shift:]
    interface = array.__cuda_array_interface__ | {"shape": (count, len(data) // count)}
    return SimpleNamespace(owner=array, __cuda_array_interface__=interface)


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(memory, "SMALL", 1024)
    monkeypatch.setattr(batch, "LAUNCH_BYTES", 20_000)
    monkeypatch.setattr(keccak, "SHORT", 3000)


@pytest.mark.sanitized
@pytest.mark.parametrize(("count", "length"), [(40, 0), (300, 10), (300, 137), (3, 3001), (33, 3001)])
@pytest.mark.parametrize("pieces", [True, False])
def test_a_table_from_and_to_each_kind_of_memory(small_limits, monkeypatch, count, length, pieces):
    monkeypatch.setattr(keccak, "_FEWEST_IN_PIECE", 1 if pieces else 1 << 30)
    data, function = noise(count * length), scheme("sha3-256", "cuda")
    rows = np.frombuffer(data, np.uint8).reshape(count, length)
    answer = b"".join(hashlib.sha3_256(row).digest() for row in rows)
    for source in (rows, rows_on_device(data, count), rows_on_device(data, count, shift=3)):
        assert function.digest_many(source).tobytes() == answer
        for out in (memory.zeros(len(answer)), memory.zeros(len(answer) + 1)[1:]):
            assert bytes(function.digest_many(source, out=out)) == answer


@pytest.mark.parametrize(("length", "digest_size"), [(10_001, 32), (10, 10_001)])
def test_a_table_of_several_pieces(length, digest_size):
    count, function = pipeline.PIECE // 10_000 + 100, scheme("shake128", digest_size=digest_size)
    rows = np.random.default_rng(1).integers(0, 256, (count, length), np.uint8)
    on_gpu = scheme("shake128", "cuda", digest_size=digest_size)
    for source in (rows, rows_on_device(rows.tobytes(), count)):
        assert np.array_equal(on_gpu.digest_many(source), function.digest_many(rows))


@pytest.mark.sanitized
def test_a_list_with_long_messages_and_device_arrays(small_limits):
    messages = [noise(length) for length in (0, 5, 4000, *range(2000, 2020), 136, 3001)]
    mixed = [memory.upload(b"." + each)[1:] if index % 2 == 0 else each for index, each in enumerate(messages)]
    function = scheme("sha3-512", "cuda")
    for rows in (messages, mixed):
        assert list(map(bytes, function.digest_many(rows))) == [hashlib.sha3_512(each).digest() for each in messages]
    assert bytes(function.digest_many(mixed[2:3], out=memory.empty(64))) == hashlib.sha3_512(messages[2]).digest()


@pytest.mark.sanitized
@pytest.mark.parametrize("name", ["sha3-256", "parallelhash128", "parallelhash256"])
def test_one_message_on_the_device(name):
    data, function = noise(3 * 8192 + 5), scheme(name, "cuda")
    array, message = memory.upload(data), function.start()
    message.update(array[:7])
    message.update(array[7:])
    answer = scheme(name).digest(data)
    assert (
        function.digest(array) == message.finalize() == bytes(function.digest_many(rows_on_device(data, 1))) == answer
    )


def test_device_arrays_that_are_refused():
    rows = rows_on_device(noise(64), 2)
    with pytest.raises(BadInput, match="overlap"):
        scheme("sha3-256", "cuda").digest_many(rows, out=rows.owner)
    with pytest.raises(BadInput, match="2-D uint8"):
        scheme("sha3-256", "cuda").digest_many(rows.owner)
    with pytest.raises(BadInput, match="needs backend='cuda'"):
        scheme("sha3-256").digest_many(rows)


@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_other_libraries_arrays(library):
    module = pytest.importorskip(library)
    array = module.asarray if library == "cupy" else lambda data: module.as_tensor(data, device="cuda")
    rows = np.random.default_rng(1).integers(0, 256, (1000, 10), np.uint8)
    out = scheme("sha3-256", "cuda").digest_many(array(rows), out=array(np.zeros((1000, 32), np.uint8)))
    assert out.tolist() == scheme("sha3-256").digest_many(rows).tolist()
