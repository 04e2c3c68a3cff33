// DKEMA's kernels, written once for all paths. Include one of the simd_*.hpp first.
//
// They work on rows: as many words as keep the processor busy, taken through each stage together. A tile is `words`
// rows, and so holds as many blocks as a row has words. Its blocks' XORs then fill one row, and all their t cost one
// more pass of the mixer.
#pragma once

#include "dkema.hpp"

namespace cipherassay::dkema {
namespace {

using Row = Vec[in_flight];
constexpr size_t row_words = in_flight * vec_words;
static_assert(row_words % max_words == 0 && row_words <= Cycle::overhang);

#define EACH_VECTOR(i) UNROLLED for (size_t i = 0; i < in_flight; ++i)

// Reads a cycle a row at a time, without dividing.
class Reader {
public:
    Reader(Cycle cycle, Word start) : cycle_(cycle), at_(start % cycle.period), stride_(row_words % cycle.period) {}

    const Word* next_row() {
        const Word* row = cycle_.words + at_;
        at_ += stride_;
        if (at_ >= cycle_.period) at_ -= cycle_.period;
        return row;
    }

private:
    Cycle cycle_;
    size_t at_, stride_;
};

// `mix` in reference/dkema.py, short of splitmix_tail.
template <bool listing>
struct Mixer {
    explicit Mixer(const Tables& key) : s1(key.s1), s2(key.s2) {}

    __attribute__((always_inline)) void operator()(Row& row) const {
        if (listing) substitute(row, s1);
        else substitute(row, s1, s2);
        splitmix_head(row);
    }

    Lookup s1, s2;
};

// Halves the words of two rows into one, by the XOR of neighbours. The result may replace `low`.
KERNEL_INLINE void fold_rows(const Row& low, const Row& high, Row& result) {
    constexpr size_t half = in_flight / 2;
    UNROLLED for (size_t i = 0; i < half; ++i) result[i] = fold_pairs(low[2 * i], low[2 * i + 1]);
    UNROLLED for (size_t i = 0; i < half; ++i) result[half + i] = fold_pairs(high[2 * i], high[2 * i + 1]);
}

// `cf` in reference/dkema.py on consecutive tiles, short of splitmix_tail and of XORing t into the words.
template <bool listing>
class Compressor {
public:
    Compressor(const Tables& key, Word first)
        : mix_(key), words_(key.words), c_(first * key.words), seeds_(key.seeds, c_),
          block_seeds_(key.block_seeds, first), rotations_(key.rotations, c_) {}

    // input(r, i) gives vector i of row r, and output(r, w) receives that row's w. Word k of `t` is block k's.
    template <class Input, class Output>
    __attribute__((always_inline)) void next_tile(Input input, Output output, Row& t) {
        Row rows[max_words];
        const Word tile_start = c_;
        for (size_t r = 0; r < words_; ++r, c_ += row_words) {
            const Word *seeds = seeds_.next_row(), *rotations = listing ? rotations_.next_row() : nullptr;
            Row w;
            Vec c = c_ + iota();
            EACH_VECTOR(i) {
                const Vec keyed = input(r, i) ^ load_le<Vec>(seeds + i * vec_words) ^ c;
                w[i] = rotl(keyed, listing ? load_le<Vec>(rotations + i * vec_words) : c);
                c += vec_words;
            }
            mix_(w);
            output(r, w);
            EACH_VECTOR(i) rows[r][i] = w[i];
        }
        for (size_t left = words_ / 2; left; left /= 2)
            for (size_t r = 0; r < left; ++r) fold_rows(rows[2 * r], rows[2 * r + 1], rows[r]);

        EACH_VECTOR(i) t[i] = splitmix_tail(rows[0][i]);
        if (!listing) {
            const Word* seeds = block_seeds_.next_row();
            Vec c = tile_start + iota() * words_;
            EACH_VECTOR(i) {
                t[i] = rotl(t[i] ^ load_le<Vec>(seeds + i * vec_words) ^ c, c);
                c += vec_words * words_;
            }
        }
        mix_(t);
    }

private:
    const Mixer<listing> mix_;
    const size_t words_;
    Word c_;
    Reader seeds_, block_seeds_, rotations_;
};

// All ones in the words of vector number `vector` that are among the first `count` words.
KERNEL_INLINE Vec among_first(size_t count, size_t vector) { return -((iota() + vector * vec_words - count) >> 63); }

template <bool listing>
size_t absorb_tiles(const Tables& key, const Byte* data, size_t blocks, Word first, Word* sum) {
    // A whole tile in vectors costs about as much as eight blocks one by one.
    const size_t rest = vec_words > 1 && blocks % row_words >= 8 ? blocks % row_words : 0;
    if (blocks < row_words && !rest) return 0;
    Compressor<listing> compressor(key, first);
    constexpr size_t sums = max_words / vec_words;  // word k of these belongs to word k mod `words` of Sum
    Vec w_sum[sums] = {}, t_sum = {};
    for (size_t tile = 0; tile < blocks / row_words; ++tile, data += key.words * sizeof(Row)) {
        Row t;
        compressor.next_tile([&](size_t r, size_t i) { return load_le<Vec>(data + r * sizeof(Row) + i * sizeof(Vec)); },
                             [&](size_t, const Row& w) { EACH_VECTOR(i) w_sum[i % sums] ^= w[i]; }, t);
        EACH_VECTOR(i) t_sum ^= t[i];
    }
    if (rest) {
        const size_t present = rest * key.words;
        Row padded[max_words], t;
        std::memcpy(padded, data, 8 * present);
        std::memset(reinterpret_cast<Byte*>(padded) + 8 * present, 0, key.words * sizeof(Row) - 8 * present);
        compressor.next_tile([&](size_t r, size_t i) { return padded[r][i]; },
                             [&](size_t r, const Row& w) {
                                 EACH_VECTOR(i) w_sum[i % sums] ^= w[i] & among_first(present, r * in_flight + i);
                             },
                             t);
        EACH_VECTOR(i) t_sum ^= t[i] & among_first(rest, i);
    }

    Word w[max_words], t[vec_words], all_t = 0;
    UNROLLED for (size_t i = 0; i < sums; ++i) store_le(w + i * vec_words, splitmix_tail(w_sum[i]));
    store_le(t, splitmix_tail(t_sum));
    for (Word word : t) all_t ^= word;
    for (size_t k = 0; k < max_words; ++k) sum[k & (key.words - 1)] ^= w[k];
    for (size_t j = 0; j < key.words; ++j) sum[j] ^= all_t;
    return blocks - blocks % row_words + rest;
}

size_t keystream(const Tables& key, Stream stream, size_t blocks, Word first) {
    if (blocks < row_words) return 0;
    Compressor<false> compressor(key, first);
    const size_t vectors = key.words * in_flight;
    for (size_t tile = 0; tile < blocks / row_words; ++tile, stream = stream + vectors * sizeof(Vec)) {
        Vec w[max_words * in_flight], t[max_words * in_flight];
        Row first_t;
        compressor.next_tile([](size_t, size_t) { return Vec{}; },
                             [&](size_t r, const Row& row) { EACH_VECTOR(i) w[r * in_flight + i] = row[i]; }, first_t);
        // Each t is repeated until it covers its block.
        EACH_VECTOR(i) repeat_words(first_t[i], t[2 * i], t[2 * i + 1]);
        for (size_t filled = 2 * in_flight; filled < vectors; filled *= 2)
            for (size_t i = filled; i--;) repeat_words(t[i], t[2 * i], t[2 * i + 1]);
        for (size_t i = 0; i < vectors; ++i) emit(stream, i * sizeof(Vec), splitmix_tail(w[i] ^ t[i]));
    }
    return blocks - blocks % row_words;
}

// Short messages go side by side instead: row j holds word j of a block, from as many messages as it has words.
template <bool listing>
class Abreast {
public:
    explicit Abreast(const Tables& key) : key_(key), mix_(key) {}

    void tag(const Byte* messages, size_t length, Byte* tags) const {
        const size_t words = key_.words;
        Row sum[max_words], w[max_words];
        for (size_t j = 0; j < words; ++j) EACH_VECTOR(i) sum[j][i] = Vec{};
        Word c = 0;
        for (; 8 * c < length; c += words) {
            for (size_t j = 0; j < words; ++j) {
                if (8 * (c + j) < length) {
                    gather(w[j], messages, length, 8 * (c + j));
                    round(w[j], c + j);
                } else {  // padding, which is the same in every message
                    const Word word = mix(key_, rotl(mask(c + j), rotation(c + j)));
                    EACH_VECTOR(i) w[j][i] = Vec{} + word;
                }
            }
            diffuse(w, c);
            for (size_t j = 0; j < words; ++j) EACH_VECTOR(i) sum[j][i] ^= w[j][i];
        }
        for (size_t j = 0; j < words && !listing; ++j) round(sum[j], c + j);
        diffuse(sum, c);
        for (size_t j = 0; j < words; ++j) {
            const Byte* row = reinterpret_cast<const Byte*>(sum[j]);
            UNROLLED for (size_t m = 0; m < row_words; ++m) store_le(tags + 8 * (m * words + j), load_le(row + 8 * m));
        }
    }

private:
    // The word at byte `at` of each message, padded with zeros.
    static void gather(Row& row, const Byte* messages, size_t length, size_t at) {
        Byte* words = reinterpret_cast<Byte*>(row);
        if (at + 8 <= length) {
            for (size_t m = 0; m < row_words; ++m) store_le(words + 8 * m, load_le(messages + m * length + at));
            return;
        }
        EACH_VECTOR(i) row[i] = Vec{};
        for (size_t k = at; k < length; ++k)
            for (size_t m = 0; m < row_words; ++m) words[8 * m + k - at] = messages[m * length + k];
    }

    __attribute__((noinline)) void mix_row(Row& row, Word mask, Word rotation) const {
        Row w;
        EACH_VECTOR(i) w[i] = rotl(row[i] ^ mask, Vec{} + rotation);
        mix_(w);
        EACH_VECTOR(i) row[i] = splitmix_tail(w[i]);
    }

    Word mask(Word c) const { return key_.seeds.words[c % key_.seeds.period] ^ c; }
    Word rotation(Word c) const { return listing ? key_.rotations.words[c % listing_rotations] : c; }
    void round(Row& row, Word c) const { mix_row(row, mask(c), rotation(c)); }

    void diffuse(Row* w, Word c) const {
        Row t = {};
        for (size_t j = 0; j < key_.words; ++j) EACH_VECTOR(i) t[i] ^= w[j][i];
        if (listing) mix_row(t, 0, 0);
        else round(t, c);
        for (size_t j = 0; j < key_.words; ++j) EACH_VECTOR(i) w[j][i] ^= t[i];
    }

    const Tables& key_;
    const Mixer<listing> mix_;
};

template <bool listing>
size_t tag_abreast(const Tables& key, const Byte* messages, size_t count, size_t length, Byte* tags) {
    const Abreast<listing> abreast(key);
    size_t m = 0;
    for (; m + row_words <= count; m += row_words) abreast.tag(messages + m * length, length, tags + m * 8 * key.words);
    return m;
}

size_t absorb(const Tables& key, const Byte* data, size_t blocks, Word first, Word* sum) {
    return (key.listing ? absorb_tiles<true> : absorb_tiles<false>)(key, data, blocks, first, sum);
}

size_t tag_many(const Tables& key, const Byte* messages, size_t count, size_t length, Byte* tags) {
    return (key.listing ? tag_abreast<true> : tag_abreast<false>)(key, messages, count, length, tags);
}

}  // namespace
}  // namespace cipherassay::dkema
