// The operations of simd_portable.hpp, on AVX-512 with VBMI.
#pragma once

#ifdef CIPHERASSAY_EMULATE_AVX512  // for tests on processors that lack it
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#elif defined(__clang__)
#include <immintrin.h>
#else  // GCC 12 warns about the placeholder operands in its own header
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include "words.hpp"

namespace cipherassay {
namespace {

typedef Word Vec __attribute__((vector_size(64)));
constexpr size_t vec_words = 8;
constexpr size_t in_flight = 8;

KERNEL_INLINE __m512i raw(Vec v) { return __m512i(v); }

KERNEL_INLINE Vec iota() { return Vec{0, 1, 2, 3, 4, 5, 6, 7}; }

// Compilers find the rotate instruction for a constant count, but not for a vector of counts.
KERNEL_INLINE Vec rotl(Vec x, Vec counts) { return Vec(_mm512_rolv_epi64(raw(x), raw(counts))); }

// Words 0 to 7 are those of a, and 8 to 15 those of b.
KERNEL_INLINE Vec pick_words(Vec a, Vec b, Vec indices) {
    return Vec(_mm512_permutex2var_epi64(raw(a), raw(indices), raw(b)));
}

KERNEL_INLINE Vec fold_pairs(Vec a, Vec b) { return pick_words(a, b, 2 * iota()) ^ pick_words(a, b, 2 * iota() + 1); }

KERNEL_INLINE void repeat_words(Vec v, Vec& low, Vec& high) {
    low = Vec(_mm512_permutexvar_epi64(raw(iota() / 2), raw(v)));
    high = Vec(_mm512_permutexvar_epi64(raw(iota() / 2 + 4), raw(v)));
}

// A two-source byte permute looks up 128 entries, so the S-box is two of them and a blend on the top bit.
struct Lookup {
    explicit Lookup(const Sbox& sbox) {
        for (int q = 0; q < 4; ++q) quarters[q] = load_le<__m512i>(sbox.at + 64 * q);
    }

    __attribute__((always_inline)) Vec operator()(Vec v) const {
        const __m512i low = _mm512_permutex2var_epi8(quarters[0], raw(v), quarters[1]);
        const __m512i high = _mm512_permutex2var_epi8(quarters[2], raw(v), quarters[3]);
        return Vec(_mm512_mask_blend_epi8(_mm512_movepi8_mask(raw(v)), low, high));
    }

    __m512i quarters[4];
};

template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& table) {
    UNROLLED for (Vec& x : v) x = table(x);
}

// Sees a and b as items of `size` bytes, and trades the odd items of a for the even items of b. It is its own inverse.
template <int size>
KERNEL_INLINE void trade(Vec& a, Vec& b) {
    static_assert(size == 1 || size == 4);
    constexpr Word odd = size == 1 ? 0xAAAAAAAAAAAAAAAA : 0xF0F0F0F0F0F0F0F0;  // bit i: byte i is in an odd item
    constexpr Word each_byte = 0x0101010101010101;
    const Vec neighbour = (0x0706050403020100 + iota() % 2 * 8 * each_byte) ^ size * each_byte;  // byte i: i ^ size
    const Vec evens = Vec(_mm512_mask_shuffle_epi8(raw(a), odd, raw(b), raw(neighbour)));
    b = Vec(_mm512_mask_shuffle_epi8(raw(b), ~odd, raw(a), raw(neighbour)));
    a = evens;
}

// Sorting two vectors' bytes by parity lets each go through one table instead of both.
template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& even, const Lookup& odd) {
    UNROLLED for (size_t i = 0; i < n; i += 2) trade<1>(v[i], v[i + 1]);
    UNROLLED for (size_t i = 0; i < n; ++i) v[i] = i % 2 ? odd(v[i]) : even(v[i]);
    UNROLLED for (size_t i = 0; i < n; i += 2) trade<1>(v[i], v[i + 1]);
}

}  // namespace
}  // namespace cipherassay
