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

// A byte shuffle looks up 16 entries, and gives zero for a negative index. So each quarter of the S-box is four
// slices, each XORed with the one before: looking up i, i - 16, i - 32 and i - 48 in them telescopes to entry i.
struct Lookup {
    explicit Lookup(const Sbox& sbox) {
        for (int k = 0; k < 16; ++k) {
            __m128i slice = load_le<__m128i>(sbox.at + 16 * k);
            if (k % 4) slice ^= load_le<__m128i>(sbox.at + 16 * (k - 1));
            slices[k / 4][k % 4] = _mm256_broadcastsi128_si256(slice);
        }
    }

    __attribute__((always_inline)) Vec operator()(Vec v) const {
        __m256i quarters[4] = {}, index = raw(v) & _mm256_set1_epi8(63);
        UNROLLED for (int k = 0; k < 4; ++k) {
            UNROLLED for (int q = 0; q < 4; ++q) quarters[q] ^= _mm256_shuffle_epi8(slices[q][k], index);
            index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
        }
        const __m256i bit7 = raw(v), bit6 = _mm256_add_epi8(bit7, bit7);
        return Vec(_mm256_blendv_epi8(_mm256_blendv_epi8(quarters[0], quarters[1], bit6),
                                      _mm256_blendv_epi8(quarters[2], quarters[3], bit6), bit7));
    }

    __m256i slices[4][4];
};

template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& table) {
    UNROLLED for (Vec& x : v) x = table(x);
}

// Trades the odd bytes of a for the even bytes of b. It is its own inverse.
KERNEL_INLINE void trade_bytes(Vec& a, Vec& b) {
    const Vec difference = (a >> 8 ^ b) & 0x00FF00FF00FF00FF;
    a ^= difference << 8, b ^= difference;
}

// Sorting two vectors' bytes by parity lets each go through one table instead of both.
template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& even, const Lookup& odd) {
    UNROLLED for (size_t i = 0; i < n; i += 2) trade_bytes(v[i], v[i + 1]);
    UNROLLED for (size_t i = 0; i < n; i += 2) v[i] = even(v[i]);
    UNROLLED for (size_t i = 1; i < n; i += 2) v[i] = odd(v[i]);
    UNROLLED for (size_t i = 0; i < n; i += 2) trade_bytes(v[i], v[i + 1]);
}

}  // namespace
}  // namespace cipherassay
