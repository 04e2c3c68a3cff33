// DKEMA's key and mixer, for the tuned kernels and the plain one. An object of study: it must not protect data.
#pragma once
#include "common.cuh"

// As backends/cuda/dkema.py packs it. For the listing, S2 is S1 and the seeds are the 64 words of K.
struct DkemaKey {
    u8 s1[256], s2[256];

    // The first three seeds are repeated at the end, so that four in a row need no wrapping.
    __device__ const u64* seeds() const { return reinterpret_cast<const u64*>(this + 1); }
};

constexpr u32 LISTING_WORDS = 4, LISTING_SEEDS = 64;

// splitmix(z) is finish(scramble(z)). `finish` is linear, so it can wait until after a sum of XORs.
__device__ inline u64 scramble(u64 z) {
    z += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    return (z ^ z >> 27) * 0x94D049BB133111EB;
}

__device__ inline u64 finish(u64 z) { return z ^ z >> 31; }
