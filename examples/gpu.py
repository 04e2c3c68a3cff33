"""A block cipher on the GPU: Speck128/128 as a PyCUDA kernel, with one thread for each block."""

import numpy as np
from pycuda import compiler, gpuarray

import cipherassay

KERNEL = """
typedef unsigned long long Word;

__device__ void forward(Word& x, Word& y, Word round_key) {
    x = ((x >> 8 | x << 56) + y) ^ round_key;
    y = (y << 3 | y >> 61) ^ x;
}

__global__ void encrypt(const ulonglong2* source, ulonglong2* target, Word blocks, Word low, Word high) {
    const Word i = Word(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= blocks) return;
    ulonglong2 block = source[i];
    for (int number = 0; number < 32; ++number) {
        forward(block.y, block.x, low);
        forward(high, low, number);
    }
    target[i] = block;
}
"""
THREADS = 256


class GpuSpeck(cipherassay.BlockCipher):
    backend = "cuda"  # so `data` is a GPUArray of bytes, and the result may be one
    key_size, block_size = 16, 16

    def __init__(self) -> None:
        self.kernel = compiler.SourceModule(KERNEL).get_function("encrypt")
        self.room = gpuarray.empty(1 << 20, np.uint8)  # kept, since allocating takes longer than the kernel

    def encrypt(self, key: bytes, nonce: bytes, data: gpuarray.GPUArray) -> gpuarray.GPUArray:
        if data.size > self.room.size:
            self.room = gpuarray.empty(data.size, np.uint8)
        blocks = data.size // self.block_size
        launch = {"block": (THREADS, 1, 1), "grid": (blocks // THREADS + 1, 1)}
        self.kernel(data, self.room, np.uint64(blocks), *np.frombuffer(key, "<u8"), **launch)
        return self.room[: data.size]
