// Kernels that only move data. A MAC cannot be faster than the first, nor a cipher than the second.
#include "common.cuh"

extern "C" __global__ void __launch_bounds__(1024) read_ceiling(const u8* data, u64 size, u32* total) {
    constexpr u32 IN_FLIGHT = 4;
    const u64 stride = thread_count() * sizeof(uint4);
    u64 at = thread_id() * sizeof(uint4);
    uint4 sum = {};
    for (; at + (IN_FLIGHT - 1) * stride + sizeof(uint4) <= size; at += IN_FLIGHT * stride) {
#pragma unroll
        for (u32 i = 0; i < IN_FLIGHT; i++) sum = sum ^ __ldg(reinterpret_cast<const uint4*>(data + at + i * stride));
    }
    for (; at < size; at += stride) sum = sum ^ load_padded<uint4>(data, at, size);

    __shared__ u32 of_warp[WARP];
    const u32 word = warp_xor(sum.x ^ sum.y ^ sum.z ^ sum.w);
    if (lane_id() == 0) of_warp[threadIdx.x / WARP] = word;
    __syncthreads();
    if (threadIdx.x >= WARP) return;
    const u32 of_block = warp_xor(threadIdx.x < blockDim.x / WARP ? of_warp[threadIdx.x] : 0);
    if (threadIdx.x == 0) atomicXor(total, of_block);
}

// A thread for each 16 bytes: blocks start in order, so the GPU works on one narrow window, which suits its DRAM best.
extern "C" __global__ void copy_ceiling(const u8* source, u8* target, u64 size) {
    const u64 at = thread_id() * sizeof(uint4);
    if (at < size) store_clipped(target, at, size, load_padded<uint4>(source, at, size));
}
