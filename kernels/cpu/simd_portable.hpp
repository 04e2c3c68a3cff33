// The vector operations for any processor: a "vector" is one word. simd_avx2.hpp and simd_avx512.hpp offer the same
// names, so a kernel written against them is compiled once for each path.
#pragma once

#include "words.hpp"

namespace cipherassay {
namespace {

using Vec = Word;
constexpr size_t vec_words = 1;
constexpr size_t in_flight = 16;  // independent vectors that a kernel should work on at once

// Each word's index in its vector.
KERNEL_INLINE Vec iota() { return 0; }

// Of the words of a and then b, the XOR of each two neighbours.
KERNEL_INLINE Vec fold_pairs(Vec a, Vec b) { return a ^ b; }

// Every word twice, in order, across `low` and then `high`.
KERNEL_INLINE void repeat_words(Vec v, Vec& low, Vec& high) { low = high = v; }

// An S-box in the form that `substitute` wants.
struct Lookup {
    explicit Lookup(const Sbox& sbox) : sbox(sbox) {}
    const Sbox& sbox;
};

// reference.words.sub on n vectors, in place.
template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& even, const Lookup& odd) {
    for (Vec& x : v) x = sub(x, even.sbox, odd.sbox);
}

template <size_t n>
KERNEL_INLINE void substitute(Vec (&v)[n], const Lookup& table) {
    substitute(v, table, table);
}

}  // namespace
}  // namespace cipherassay
