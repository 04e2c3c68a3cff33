"""Keys that are drawn, derived and laid out a batch at a time, against doing each alone."""

import numpy as np
import pytest

import cipherassay
from cipherassay import BadInput
from cipherassay.backends.cpu import dkema, essence
from cipherassay.backends.cuda import aes_keys
from cipherassay.backends.cuda import dkema as cuda_dkema
from cipherassay.backends.cuda import essence as cuda_essence
from cipherassay.support.trials import Trials, draw
from reference.dkema import DkemaListing
from reference.rc4 import dynamic_key

DYNAMIC_KEYS = Trials(1, "batches", 3).rows("dynamic key", 64)


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr("cipherassay.support.cores.BYTES_PER_THREAD", 1000)
    monkeypatch.setenv("CIPHERASSAY_THREADS", "3")


@pytest.mark.parametrize("size", [0, 1, 32, 168, 169, 1000])
@pytest.mark.parametrize(("count", "first"), [(0, 0), (1, 7), (200, 0), (5, 10**15 - 2)])
def test_each_row_of_trials_is_a_draw(cpu_path, count, first, size):
    label = "é" * 69  # so that some texts fill a block of SHAKE128, and some do not
    trials = Trials(2**70, label, count, first)
    assert [row.tobytes() for row in trials.rows("key", size)] == [
        draw(2**70, f"{label}/key", size, trial) for trial in trials.numbers
    ]


def test_dynamic_keys_of_every_size():
    scheme = cipherassay.scheme("dkema")
    keys = [draw(0, "key", 16 + size % 49, size) for size in range(64)]
    nonces = [draw(0, "nonce", 64 - size, size) for size in range(64)]
    expected = list(map(dynamic_key, keys, nonces))
    assert list(map(bytes, scheme._dynamic_keys(keys, nonces))) == expected
    assert list(map(scheme.dynamic_key, keys, nonces)) == expected


@pytest.mark.parametrize(("key", "nonce"), [(15, 16), (65, 16), (32, 0), (32, 65)])
def test_one_wrong_size_in_a_batch_is_named(key, nonce):
    keys, nonces = [bytes(32), bytes(key), bytes(32)], [bytes(16), bytes(nonce), bytes(16)]
    with pytest.raises(BadInput, match=f"but this one has {key if key != 32 else nonce} bytes"):
        cipherassay.scheme("essence").keystream_many(keys, nonces, 8)


def laid_out(layout):
    room = np.empty((len(DYNAMIC_KEYS), layout.size), np.uint8)
    layout._set_up(DYNAMIC_KEYS, room)
    return room


@pytest.mark.parametrize("seeds", [None, 1, 256])
def test_dkema_keys_for_the_gpu(seeds):
    if seeds:
        sboxes, words = dkema.tables(DYNAMIC_KEYS, seeds)
    else:
        listings = [DkemaListing(bytes(key)) for key in DYNAMIC_KEYS]
        sboxes, words = np.array([each.s1 * 2 for each in listings]), np.array([each.k for each in listings], np.uint64)
    rows = laid_out(cuda_dkema._layout(seeds))
    assert (rows[:, :512] == sboxes.reshape(-1, 512)).all()
    wanted = range(words.shape[1] + 3)
    assert (rows.view(np.uint64)[:, 64 : 64 + len(wanted)] == words.take(wanted, axis=1, mode="wrap")).all()


@pytest.mark.parametrize("pboxes", [16, 32])
def test_essence_keys_for_the_gpu(pboxes):
    tables = essence.tables(DYNAMIC_KEYS, 96)
    parts = tables.sbox, tables.pboxes[:, :16], tables.pboxes[:, pboxes - 16 : pboxes], tables.states.swapaxes(1, 2)
    expected = [b"".join(part[key].tobytes() for part in parts) for key in range(len(DYNAMIC_KEYS))]
    assert list(map(bytes, laid_out(cuda_essence._layout(96, pboxes)))) == expected


@pytest.mark.parametrize("size", [16, 24, 32])
def test_round_keys_for_the_gpu(size):
    keys = DYNAMIC_KEYS[:, :size]
    assert list(map(bytes, aes_keys.forward_many(keys))) == [aes_keys.forward(key.tobytes()) for key in keys]
