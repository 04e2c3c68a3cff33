// The parts of ESSENCE's kernels that are the same on all paths. Include one of the simd_*.hpp first.
#pragma once

#include "essence.hpp"

namespace cipherassay::essence {
namespace {

constexpr size_t group_vectors = group_lanes / vec_words;

// reference.essence.xoroshiro
KERNEL_INLINE void xoroshiro(Vec& x, Vec& y) {
    const Vec u = x ^ y;
    x = rotl(x, 24) ^ u ^ u << 16;
    y = rotl(u, 37);
}

// r ^ xorshift(r), a lane's own share of its output.
template <class T>
KERNEL_INLINE T own_share(T r) {
    T s = r ^ r >> 12;
    s ^= s << 25;
    return r ^ s ^ s >> 27;
}

// Updates one vector of lanes in memory, and returns their r from before.
KERNEL_INLINE Vec advance(Lanes lanes) {
    Vec x = load_le<Vec>(lanes.x), y = load_le<Vec>(lanes.y);
    const Vec r = x + y;
    xoroshiro(x, y);
    store_le(lanes.x, x), store_le(lanes.y, y);
    return r;
}

void lane_words(const Tables& key, Lanes group, size_t o, size_t steps, Word* words) {
    for (size_t step = 0; step < steps; ++step) {
        const size_t a = key.partners[0][o][group.x[o] % 16], b = key.partners[1][o][group.y[o] % 16];
        const auto r = [&](size_t lane) { return group.x[lane] + group.y[lane]; };
        words[step] = sub(own_share(r(o)) ^ r(a) ^ r(b), key.sbox, key.sbox);
        UNROLLED for (size_t i = 0; i < group_vectors; ++i) advance(group + i * vec_words);
    }
}

// reference.essence.jump, by Horner's rule from the highest set bit, so a short jump costs only its own length.
void apply_polynomial(Lanes lanes, size_t groups, Polynomial polynomial) {
    constexpr size_t together = vec_words == 1 ? 2 : 4;
    const int degree = polynomial.high ? 127 - __builtin_clzll(polynomial.high) : 63 - __builtin_clzll(polynomial.low);
    for (size_t lane = 0; lane < groups * group_lanes; lane += together * vec_words) {
        const Lanes start = lanes + lane;
        Vec x[together] = {}, y[together] = {};
        for (int bit = degree; bit >= 0; --bit) {
            UNROLLED for (size_t i = 0; i < together; ++i) xoroshiro(x[i], y[i]);
            if (!((bit < 64 ? polynomial.low : polynomial.high) >> bit % 64 & 1)) continue;
            UNROLLED for (size_t i = 0; i < together; ++i) {
                x[i] ^= load_le<Vec>(start.x + i * vec_words);
                y[i] ^= load_le<Vec>(start.y + i * vec_words);
            }
        }
        UNROLLED for (size_t i = 0; i < together; ++i) {
            store_le(start.x + i * vec_words, x[i]);
            store_le(start.y + i * vec_words, y[i]);
        }
    }
}

}  // namespace
}  // namespace cipherassay::essence
