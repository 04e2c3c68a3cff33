// DKEMA's key set-up and modes. The kernels take the bulk of an input; what is left over goes a block at a time.
#include "dkema.hpp"

#include <algorithm>
#include <mutex>

#include "dispatch.hpp"
#include "rc4.hpp"
#include "threads.hpp"

namespace cipherassay::dkema {
namespace {

// Beyond this length a message fills the vectors on its own, and need not be gathered from among its neighbours.
constexpr size_t short_message = 4096;

Cycle close_cycle(Word* words, size_t period) {
    for (size_t i = 0; i < Cycle::overhang; ++i) words[period + i] = words[i];
    return {words, period};
}

// XORs t into every word of block b.
void diffuse(const Tables& key, Word* w, Word b) {
    Word t = 0;
    for (size_t j = 0; j < key.words; ++j) t ^= w[j];
    const Word c = b * key.words;
    t = mix(key, key.listing ? t : rotl(t ^ key.seeds.words[c % key.seeds.period] ^ c, c));
    for (size_t j = 0; j < key.words; ++j) w[j] ^= t;
}

// `cf` in reference/dkema.py, in place.
void compress(const Tables& key, Word* w, Word b) {
    const Word c = b * key.words;
    const Word* seeds = key.seeds.words + c % key.seeds.period;
    for (size_t j = 0; j < key.words; ++j) {
        const Word rotation = key.listing ? key.rotations.words[(c + j) % listing_rotations] : c + j;
        w[j] = mix(key, rotl(w[j] ^ seeds[j] ^ (c + j), rotation));
    }
    diffuse(key, w, b);
}

void absorb_range(const Tables& key, const Byte* data, size_t length, Word first, Word* sum) {
    const size_t size = 8 * key.words;
    for (size_t b = CHOOSE_PATH(kernels).absorb(key, data, length / size, first, sum); b * size < length; ++b) {
        Word w[max_words] = {};
        std::memcpy(w, data + b * size, std::min(size, length - b * size));
        compress(key, w, first + b);
        for (size_t j = 0; j < key.words; ++j) sum[j] ^= w[j];
    }
}

void keystream_range(const Tables& key, Stream stream, size_t length, Word offset) {
    const size_t size = 8 * key.words;
    for (size_t at = 0; at < length;) {
        const Word b = (offset + at) / size;
        const size_t skip = (offset + at) % size;
        size_t done = skip ? 0 : size * CHOOSE_PATH(kernels).keystream(key, stream + at, (length - at) / size, b);
        if (!done) {
            Word w[max_words] = {};
            compress(key, w, b);
            done = std::min(size - skip, length - at);
            for (size_t i = 0; i < done; ++i) emit(stream, at + i, reinterpret_cast<Byte*>(w)[skip + i]);
        }
        at += done;
    }
}

}  // namespace

void set_up(const Byte* dk, Byte* s1, Byte* s2, Word* seeds, size_t seed_count) {
    Byte keys[2][32];  // a key repeated gives the same schedule, and lets the three run together
    for (int i = 0; i < 32; ++i) keys[0][i] = dk[i % 16], keys[1][i] = dk[16 + i % 16];
    Rc4 stream;
    ksa<256, 3, Byte>({s1, s2, stream.table}, {keys[0], keys[1], dk + 32}, 32);
    prga(stream, seeds, 8 * seed_count);
    make_distinct(stream, seeds, seed_count);
}

void set_up_listing(const Byte* dk, Byte* sbox, Word* keys, Byte* rotations) {
    Rc4 stream;
    ksa<256, 1, Byte>({stream.table}, {dk}, 64);
    prga(stream, keys, 8 * listing_keys);
    ksa<256, 1, Byte>({sbox}, {reinterpret_cast<Byte*>(keys) + 256}, 256);
    for (size_t i = 0; i < listing_rotations; ++i) rotations[i] = sbox[i] % 64;
}

Key::Key(const Byte* dk, size_t words, size_t seeds) : storage_(2 * (seeds + Cycle::overhang)) {
    Word *by_word = storage_.get(), *by_block = by_word + seeds + Cycle::overhang;
    tables_.listing = false, tables_.words = words;
    set_up(dk, tables_.s1.at, tables_.s2.at, by_word, seeds);
    for (size_t b = 0, c = 0; b < seeds; ++b, c += words) {
        while (c >= seeds) c -= seeds;
        by_block[b] = by_word[c];
    }
    tables_.seeds = close_cycle(by_word, seeds);
    tables_.block_seeds = close_cycle(by_block, seeds);
}

Key::Key(const Byte* dk) : storage_(listing_keys + listing_rotations + 2 * Cycle::overhang) {
    Word *keys = storage_.get(), *wide_rotations = keys + listing_keys + Cycle::overhang;
    Byte rotations[listing_rotations];
    tables_.listing = true, tables_.words = 4;
    set_up_listing(dk, tables_.s1.at, keys, rotations);
    tables_.s2 = tables_.s1;
    std::copy_n(rotations, listing_rotations, wide_rotations);
    tables_.seeds = close_cycle(keys, listing_keys);
    tables_.rotations = close_cycle(wide_rotations, listing_rotations);
}

void Key::absorb(const Byte* data, size_t length, Word first, Byte* sum, unsigned threads) const {
    const size_t size = block_size();
    std::mutex sum_lock;
    parallel_for((length + size - 1) / size, threads, [&](size_t begin, size_t end) {
        Word part[max_words] = {};
        absorb_range(tables_, data + begin * size, std::min(end * size, length) - begin * size, first + begin, part);
        const std::lock_guard held(sum_lock);
        for (size_t j = 0; j < tables_.words; ++j) emit({sum, sum}, 8 * j, part[j]);
    });
}

void Key::finish(Byte* sum, Word blocks) const {
    Word w[max_words];
    std::memcpy(w, sum, block_size());
    (tables_.listing ? diffuse : compress)(tables_, w, blocks);
    std::memcpy(sum, w, block_size());
}

void Key::tag(const Byte* message, size_t length, Byte* tag, unsigned threads) const {
    std::memset(tag, 0, block_size());
    absorb(message, length, 0, tag, threads);
    finish(tag, (length + block_size() - 1) / block_size());
}

void Key::tag_many(const Byte* messages, size_t count, size_t length, Byte* tags, unsigned threads) const {
    const size_t size = block_size();
    parallel_for(count, threads, [&](size_t i, size_t end) {
        if (length <= short_message)
            i += CHOOSE_PATH(kernels).tag_many(tables_, messages + i * length, end - i, length, tags + i * size);
        for (; i < end; ++i) tag(messages + i * length, length, tags + i * size, threads / count);
    });
}

void Key::apply_keystream(Stream stream, size_t length, Word offset, unsigned threads) const {
    parallel_for(length, threads, [&](size_t begin, size_t end) {
        keystream_range(tables_, stream + begin, end - begin, offset + begin);
    });
}

}  // namespace cipherassay::dkema
