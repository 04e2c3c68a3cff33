// ESSENCE's key and generators, for the tuned kernel and the plain one. An object of study: it must not protect data.
#pragma once
#include "common.cuh"

// A remainder of z^n modulo the characteristic polynomial of `Xoroshiro::step`; bit i is the coefficient of z^i.
struct Jump {
    u64 lower, upper;
};

// xoroshiro128+: the state of one lane.
struct alignas(16) Xoroshiro {
    u64 x, y;

    __device__ u64 result() const { return x + y; }

    __device__ void step() {
        const u64 u = x ^ y;
        x = rotl64(x, 24) ^ u ^ u << 16;
        y = rotl64(u, 37);
    }

    // Takes n steps for the price of at most 128. A step is linear, so its nth power is a sum of its first 128.
    __device__ void leap(Jump jump) {
        Xoroshiro sum = {0, 0};
        const u32 parts[4] = {low(jump.lower), high(jump.lower), low(jump.upper), high(jump.upper)};
        const u32 terms = jump.upper ? 128 - __clzll(jump.upper) : 64 - __clzll(jump.lower);
#pragma unroll
        for (u32 part = 0; part < 4; part++) {
            u32 bits = parts[part];
            for (u32 term = 32 * part; term < min(terms, 32 * part + 32); term += 4, bits >>= 4) {
#pragma unroll
                for (u32 i = 0; i < 4; i++) {
                    const u32 mask = int(bits << (31 - i)) >> 31;
                    sum.x ^= x & join(mask, mask), sum.y ^= y & join(mask, mask);
                    step();
                }
            }
        }
        *this = sum;
    }
};

__device__ inline u64 xorshift64(u64 s) {
    s ^= s >> 12;
    s ^= s << 25;
    return s ^ s >> 27;
}

// As backends/cuda/essence.py packs it.
struct EssenceKey {
    u8 sbox[256];
    u8 pboxes[2][16][WARP];  // those that x chooses from, then those for y: with 16 P-boxes, the same again

    __device__ const Xoroshiro* seeds() const { return reinterpret_cast<const Xoroshiro*>(this + 1); }
};

// 32 lanes in one step: the keystream that a warp makes at a time.
constexpr u32 TILE_BYTES = 8 * WARP;

// The part of the keystream that a launch makes. It starts at a tile, which need not be the first of its step.
struct Window {
    Jump first_step;
    u64 size;
    u32 first_group;  // of 32 lanes
    u32 groups;       // that take part: all, unless the window is shorter than a step
};

// The state of this thread's lane in the window's tile number `tile`, which is less than `window.groups`.
__device__ inline Xoroshiro enter(const EssenceKey& key, u32 lanes, const Window& window, u32 tile) {
    const u32 lane = (window.first_group + tile) * WARP + lane_id();
    Xoroshiro state = key.seeds()[lane < lanes ? lane : lane - lanes];
    if (lane >= lanes) state.step();
    if (window.first_step.lower != 1 || window.first_step.upper != 0) state.leap(window.first_step);
    return state;
}
