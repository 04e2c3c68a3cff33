// DKEMA in both readings, and its stream cipher: see reference/dkema.py and docs/schemes.md.
#pragma once

#include "words.hpp"

namespace cipherassay::dkema {

constexpr size_t max_words = 16;  // in a block
constexpr size_t listing_keys = 64, listing_rotations = 256;

// Key set-up from a 64-byte dynamic key, for the equations and for the listing.
void set_up(const Byte* dk, Byte* s1, Byte* s2, Word* seeds, size_t seed_count);
void set_up_listing(const Byte* dk, Byte* sbox, Word* keys, Byte* rotations);

// An endless repetition of `period` words. Up to `overhang` words may be read from any start without wrapping.
struct Cycle {
    static constexpr size_t overhang = 64;
    const Word* words = nullptr;
    size_t period = 1;
};

// What the kernels need of a key. In both readings, word c enters as mix(rotl(word ^ seeds[c] ^ c, a rotation)).
struct Tables {
    Sbox s1, s2;
    bool listing;
    size_t words;       // in a block
    Cycle seeds;        // the listing's K
    Cycle block_seeds;  // equations only: item b is seeds[b * words], which keys the t of block b
    Cycle rotations;    // listing only; the equations rotate by c
};

class Key {
public:
    Key(const Byte* dk, size_t words, size_t seeds);  // the equations
    explicit Key(const Byte* dk);                     // the listing

    size_t block_size() const { return 8 * tables_.words; }

    // XORs into `sum` the compression of each block of `data`, numbered from `first`. A short last block is padded.
    void absorb(const Byte* data, size_t length, Word first, Byte* sum, unsigned threads) const;
    // Turns the Sum of `blocks` blocks into the tag, in place.
    void finish(Byte* sum, Word blocks) const;

    void tag(const Byte* message, size_t length, Byte* tag, unsigned threads) const;
    // `count` messages of `length` bytes each, back to back.
    void tag_many(const Byte* messages, size_t count, size_t length, Byte* tags, unsigned threads) const;

    void apply_keystream(Stream stream, size_t length, Word offset, unsigned threads) const;

private:
    Tables tables_;
    AlignedWords storage_;
};

// One path's kernels. Each does as much of the job as fills its vectors, and returns how many items that was.
struct Kernels {
    size_t (*absorb)(const Tables&, const Byte* data, size_t blocks, Word first, Word* sum);
    size_t (*keystream)(const Tables&, Stream stream, size_t blocks, Word first);
    size_t (*tag_many)(const Tables&, const Byte* messages, size_t count, size_t length, Byte* tags);
};
extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;

// reference.dkema.splitmix is splitmix_tail(splitmix_head(z)). The tail is linear over GF(2), so kernels apply it
// once to a XOR of many words. The constants are those of Steele, Lea and Flood's SplitMix64.
constexpr Word golden_gamma = 0x9E3779B97F4A7C15;  // 2^64 / the golden ratio

template <class T, size_t n>
KERNEL_INLINE void splitmix_head(T (&values)[n]) {
    UNROLLED for (T& z : values) z += golden_gamma;
    UNROLLED for (T& z : values) z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    UNROLLED for (T& z : values) z = (z ^ z >> 27) * 0x94D049BB133111EB;
}

template <class T>
KERNEL_INLINE T splitmix_tail(T z) {
    return z ^ z >> 31;
}

// `mix` in reference/dkema.py
KERNEL_INLINE Word mix(const Tables& key, Word x) {
    Word z[] = {sub(x, key.s1, key.s2)};
    splitmix_head(z);
    return splitmix_tail(z[0]);
}

}  // namespace cipherassay::dkema
