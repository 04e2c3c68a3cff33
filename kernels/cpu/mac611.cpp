#include "mac611.hpp"

#include <algorithm>
#include <vector>

#include "threads.hpp"

namespace cipherassay::mac611 {
namespace {

using Wide = unsigned __int128;

constexpr Word p = (Word{1} << 61) - 1;
constexpr size_t group_blocks = 32, group_bytes = group_blocks * block_bytes;  // one reduction serves a group

// For x below 2^124, a congruent number below 2^61 + 8, since 2^61 = 1. The code keeps all its numbers so folded.
Word fold(Wide x) {
    const Word once = (Word(x) & p) + Word(x >> 61);
    return (once & p) + (once >> 61);
}

Word reduce(Word x) {
    x = fold(x);
    return x >= p ? x - p : x;
}

Word multiply(Word a, Word b) { return fold(Wide{a} * b); }

// Block i of a group. A load of eight bytes takes one from the neighbouring block, never from outside the group.
Word load_block(const Byte* group, size_t i) {
    return i ? load_le(group + i * block_bytes - 1) >> 8 : load_le(group) << 8 >> 8;
}

// reference.mac611.polynomial
Word polynomial(Word k, const Byte* data, size_t size, Word h) {
    if (size >= group_bytes) {
        Word powers[group_blocks + 1] = {1, k};
        for (size_t i = 2; i <= group_blocks; ++i) powers[i] = multiply(powers[i / 2], powers[i - i / 2]);
        for (; size >= group_bytes; data += group_bytes, size -= group_bytes) {
            Wide sum = 0;  // 32 products below 2^117.1, and then one below 2^123.1
            _Pragma("GCC unroll 32") for (size_t i = 0; i < group_blocks; ++i) {
                sum += Wide{load_block(data, i)} * powers[group_blocks - i];
                asm("" : "+r"(sum));  // or GCC reorders the sum, and spills every product
            }
            h = fold(sum + Wide{h} * powers[group_blocks]);
        }
    }
    for (size_t at = 0; at < size; at += block_bytes) {
        Word block = 0;
        for (size_t i = at; i < std::min(at + block_bytes, size); ++i) block |= Word{data[i]} << 8 * (i - at);
        h = multiply(h + block, k);
    }
    return h;
}

// A run of whole chunks takes h to factor * h + term, so runs can be hashed side by side.
struct Run {
    Word factor = 1, term = 0;
};

}  // namespace

Key::Key(const Byte key[16], const Byte nonce[8])
    : key_(noekeon::from_le_words(load_le(key), load_le(key + 8))),
      nonce_(load_le(nonce)),
      first_subkey_(fold(noekeon::encrypt_le(key_, 0, 0))) {}

Word Key::subkey(Word chunk) const { return chunk ? fold(noekeon::encrypt_le(key_, 0, chunk)) : first_subkey_; }

Word Key::absorb(Word h, const Byte* data, size_t size, Word first_chunk, unsigned threads) const {
    size_t done = 0;
    if (threads > 1) {
        done = size / chunk_bytes;
        std::vector<Run> runs(threads);
        parallel_for(threads, threads, [&](size_t part, size_t) {
            Run run;
            for (size_t chunk = done * part / threads; chunk < done * (part + 1) / threads; ++chunk) {
                Word power = subkey(first_chunk + chunk);
                run.term = polynomial(power, data + chunk * chunk_bytes, chunk_bytes, run.term);
                for (size_t exponent = 1; exponent < chunk_blocks; exponent *= 2) power = multiply(power, power);
                run.factor = multiply(run.factor, power);
            }
            runs[part] = run;
        });
        for (const Run& run : runs) h = fold(Wide{h} * run.factor + run.term);
    }
    for (size_t at = done * chunk_bytes; at < size; at += chunk_bytes)
        h = polynomial(subkey(first_chunk + at / chunk_bytes), data + at, std::min(chunk_bytes, size - at), h);
    return h;
}

Word Key::finish(Word h, Word length) const {
    const Word blocks = length / block_bytes + (length % block_bytes != 0);
    h = reduce(multiply(h + fold(length), subkey(blocks / chunk_blocks)));
    return noekeon::encrypt_le(key_, h | Word{1} << 63, nonce_);
}

}  // namespace cipherassay::mac611
