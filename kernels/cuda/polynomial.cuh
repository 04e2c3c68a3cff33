// Horner's rule in parallel, for GHASH and Poly1305: state = (state + m_1) h^n + m_2 h^(n-1) + ... + m_n h.
//
// With T threads, each takes every T-th block and runs Horner's rule in h^T. The message is thought of as led by zeros
// up to a multiple of T blocks, so what remains is to weight the sum of thread t by h^(T - t), whatever the length.
//
// A field F offers: `one()`; `block(bytes, length)`; `+` and `*`; and `F::Horner(factor)`, which a whole thread block
// constructs together, and whose `step(sum, term)` is sum * factor + term.
#pragma once
#include "common.cuh"

constexpr u32 THREADS = 512;  // also the most thread blocks in a launch
constexpr u32 BLOCK = 16;
constexpr u32 IN_FLIGHT = 2;  // a thread loads each block this many steps before it needs it

extern __shared__ uint4 scratch[];

// What belongs to a key. Launches run one after the other, so its messages can share the room for partial sums.
template <class F>
struct Workspace {
    F of_thread[THREADS + 1];  // h^i
    F of_block[THREADS + 1];   // h^(THREADS i)
    F partial[THREADS];
    u32 arrived;
};

template <class F>
__device__ inline void fill_powers(F* power, F base) {
    if (threadIdx.x == 0) power[0] = F::one(), power[1] = base;
    __syncthreads();
    for (u32 known = 1; known < THREADS; known *= 2) {
        if (threadIdx.x < known) power[known + 1 + threadIdx.x] = power[known] * power[1 + threadIdx.x];
        __syncthreads();
    }
}

// For one thread block.
template <class F>
__device__ inline void set_up(Workspace<F>& key, F h) {
    fill_powers(key.of_thread, h);
    fill_powers(key.of_block, key.of_thread[THREADS]);
    if (threadIdx.x == 0) key.arrived = 0;
}

template <class F>
__device__ inline F warp_sum(F x) {
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        F other;
#pragma unroll
        for (u32 i = 0; i < sizeof(F) / sizeof(u32); i++)
            other.word[i] = __shfl_xor_sync(ALL_LANES, x.word[i], distance);
        x = x + other;
    }
    return x;
}

// The result is in thread 0. Overwrites `scratch`.
template <class F>
__device__ inline F block_sum(F x) {
    F* of_warp = reinterpret_cast<F*>(scratch);
    x = warp_sum(x);
    __syncthreads();
    if (lane_id() == 0) of_warp[threadIdx.x / WARP] = x;
    __syncthreads();
    return threadIdx.x < WARP ? warp_sum(threadIdx.x < THREADS / WARP ? of_warp[threadIdx.x] : F{}) : x;
}

// The blocks stand in rows of T. Only the first row has leading zeros, and only the last a ragged end.
template <class F>
__device__ inline F thread_sum(const Workspace<F>& key, const F& state, const u8* data, u64 size) {
    const u64 count = (size + BLOCK - 1) / BLOCK;
    const u32 stride = gridDim.x * THREADS, rows = (count - 1) / stride + 1, zeros = u64(rows) * stride - count;
    const auto index = [&](u32 row) { return u64(row) * stride + thread_id() - zeros; };
    const auto term = [&](u32 row) {
        const u64 at = index(row) * BLOCK;
        return F::block(load_padded<uint4>(data, at, size), min(size - at, u64(BLOCK)));
    };

    F sum = thread_id() < zeros ? F{} : term(0);
    if (thread_id() == zeros) sum = sum + state;
    if (rows == 1) return sum;

    uint4 ahead[IN_FLIGHT] = {};
    const uint4* next = reinterpret_cast<const uint4*>(data) + index(1);
    const auto fetch = [&](u32 k, u32 row) {
        if (row < rows - 1) ahead[k] = __ldg(next);
        next += stride;
    };
#pragma unroll
    for (u32 k = 0; k < IN_FLIGHT; k++) fetch(k, 1 + k);
    const typename F::Horner horner(key.of_block[gridDim.x]);
    u32 row = 1;
    for (; row + IN_FLIGHT < rows; row += IN_FLIGHT) {
#pragma unroll
        for (u32 k = 0; k < IN_FLIGHT; k++) {
            sum = horner.step(sum, F::block(ahead[k], BLOCK));
            fetch(k, row + IN_FLIGHT + k);
        }
    }
#pragma unroll 1
    for (; row < rows; row++) sum = horner.step(sum, term(row));
    return sum;
}

// `size` is not 0. The thread block that finishes last adds up the others' sums.
template <class F>
__device__ inline void absorb(Workspace<F>& key, F& state, const u8* data, u64 size) {
    const u32 t = threadIdx.x, blocks = gridDim.x;
    F sum = block_sum(thread_sum(key, state, data, size) * key.of_thread[THREADS - t]);
    if (blocks > 1) {
        bool last = false;
        if (t == 0) {
            key.partial[blockIdx.x] = sum;
            __threadfence();
            last = atomicInc(&key.arrived, blocks - 1) == blocks - 1;  // and back to 0 for the next launch
            __threadfence();
        }
        if (!__syncthreads_or(last)) return;
        sum = block_sum(t < blocks ? key.partial[t] * key.of_block[blocks - 1 - t] : F{});
    }
    if (t == 0) state = sum;
}
