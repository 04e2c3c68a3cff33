// The operations of simd_portable.hpp, on AVX2.
#pragma once

#include <immintrin.h>

#include "words.hpp"

namespace cipherassay {
namespace {

typedef Word Vec __attribute__((vector_size(32)));
constexpr size_t vec_words = 4;
constexpr size_t in_flight = 4;

KERNEL_INLINE __m256i raw(Vec v) { return __m256i(v); }

KERNEL_INLINE Vec iota() { return Vec{0, 1, 2, 3}; }

KERNEL_INLINE Vec fold_pairs(Vec a, Vec b) {
    const __m256i folded = _mm256_unpacklo_epi64(raw(a), raw(b)) ^ _mm256_unpackhi_epi64(raw(a), raw(b));
    return Vec(_mm256_permute4x64_epi64(folded, _MM_SHUFFLE(3, 1, 2, 0)));
}

KERNEL_INLINE void repeat_words(Vec v, Vec& low, Vec& high) {
    low = Vec(_mm256_permute4x64_epi64(raw(v), _MM_SHUFFLE(1, 1, 0, 0)));
    high = Vec(_mm256_permute4x64_epi64(raw(v), _MM_SHUFFLE(3, 3, 2, 2)));
}

// A byte shuffle looks up 16 entries, and gives zero for a negative index. So each half of the S-box is eight slices,
// each XORed with the one before: looking up i, i - 16, ..., i - 112 in them telescopes to entry i.
struct Lookup {
    explicit Lookup(const Sbox& sbox) {
        for (int k = 0; k < 16; ++k) {
            __m128i slice = load_le<__m128i>(sbox.at + 16 * k);
            if (k % 8) slice ^= load_le<__m128i>(sbox.at + 16 * (k - 1));
            slices[k / 8][k % 8] = _mm256_broadcastsi128_si256(slice);
        }
    }

    __m256i slices[2][8];
};

// The empty asm statement pins the order, so that the compiler does not regroup the XORs and run out of registers.
template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& table) {
    __m256i index[n], low[n] = {}, high[n] = {};
    UNROLLED for (size_t i = 0; i < n; ++i) index[i] = raw(v[i]) & _mm256_set1_epi8(127);
    UNROLLED for (int k = 0; k < 8; ++k) {
        UNROLLED for (size_t i = 0; i < n; ++i) {
            if (k) index[i] = _mm256_sub_epi8(index[i], _mm256_set1_epi8(16));
            low[i] ^= _mm256_shuffle_epi8(table.slices[0][k], index[i]);
            high[i] ^= _mm256_shuffle_epi8(table.slices[1][k], index[i]);
            asm("" : "+x"(index[i]), "+x"(low[i]), "+x"(high[i]));
        }
    }
    UNROLLED for (size_t i = 0; i < n; ++i) v[i] = Vec(_mm256_blendv_epi8(low[i], high[i], raw(v[i])));
}

// Trades the odd bytes of a for the even bytes of b. It is its own inverse.
KERNEL_INLINE void trade_bytes(Vec& a, Vec& b) {
    const Vec difference = (a >> 8 ^ b) & 0x00FF00FF00FF00FF;
    a ^= difference << 8, b ^= difference;
}

// Sorting two vectors' bytes by parity lets each go through one table instead of both.
template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& even, const Lookup& odd) {
    Vec evens[n / 2], odds[n / 2];
    UNROLLED for (size_t i = 0; i < n / 2; ++i) trade_bytes(evens[i] = v[2 * i], odds[i] = v[2 * i + 1]);
    substitute(evens, even);
    substitute(odds, odd);
    UNROLLED for (size_t i = 0; i < n / 2; ++i) trade_bytes(v[2 * i] = evens[i], v[2 * i + 1] = odds[i]);
}

}  // namespace
}  // namespace cipherassay
