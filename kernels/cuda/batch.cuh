// How one launch serves many keys or messages: the counterpart of `Keys` in backends/cuda/batch.py.
#pragma once
#include "common.cuh"

// A value that a warp's lanes share, in a form that shows it to the compiler. Loops that depend on it can then keep
// addresses in the warp's uniform registers, which saves an instruction for each table look-up.
__device__ inline u32 uniform(u32 value) { return __shfl_sync(ALL_LANES, value, 0); }

struct Batch {
    const u8* keys;
    u64 key_pitch;    // 0 if all items share one key
    u32 seed_count;   // of each key
    u32 blocks_each;  // neighbouring thread blocks that serve one item

    __device__ u32 item() const { return blockIdx.x / blocks_each; }
    __device__ u64 first_thread() const { return u64(blockIdx.x % blocks_each) * blockDim.x; }
    __device__ u64 thread() const { return first_thread() + threadIdx.x; }
    __device__ u64 threads() const { return u64(blocks_each) * blockDim.x; }

    template <class Key>
    __device__ const Key& key() const {
        return *reinterpret_cast<const Key*>(keys + item() * key_pitch);
    }
};
