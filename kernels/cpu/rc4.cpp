#include "rc4.hpp"

#include <algorithm>
#include <type_traits>
#include <vector>

namespace cipherassay {
namespace {

template <size_t ways>
void interleaved_prga(Rc4* streams, Byte* const (&given)[ways], size_t length) {
    // Local copies: a store through a byte pointer could change anything else, as far as the compiler knows.
    using Entry = std::conditional_t<ways == 1, unsigned, Byte>;  // whichever is faster on both Intel's and AMD's cores
    Entry table[ways][256];
    Byte j[ways], *out[ways];
    unsigned next[ways];
    size_t i = Byte(streams[0].i + 1);
    for (size_t w = 0; w < ways; ++w) {
        std::copy_n(streams[w].table, 256, table[w]);
        j[w] = streams[w].j, next[w] = table[w][i], out[w] = given[w];
    }
    const auto step = [&](size_t here, size_t following, size_t at) __attribute__((always_inline)) {
        UNROLLED for (size_t w = 0; w < ways; ++w) {
            const unsigned a = next[w];
            const size_t there = j[w] += a;
            const unsigned b = table[w][there];
            // Loaded ahead of the swap, so that the next j need not wait for it. The swap changes it once in 256.
            next[w] = table[w][following];
            table[w][here] = b, table[w][there] = a;
            if (__builtin_expect(there == following, 0))  // volatile keeps this a branch, off the critical path
                next[w] = *static_cast<volatile Entry*>(&table[w][following]);
            out[w][at] = table[w][Byte(a + b)];
        }
    };
    constexpr size_t run = 15;  // 17 runs cover the 255 steps in which i does not wrap
    for (size_t at = 0; at < length;) {
        if (i + run < 256 && at + run <= length) {
            UNROLLED for (size_t k = 0; k < run; ++k) step(i + k, i + k + 1, at + k);
            i += run, at += run;
        } else {
            step(i, Byte(i + 1), at++);
            i = Byte(i + 1);
        }
    }
    for (size_t w = 0; w < ways; ++w) {
        std::copy_n(table[w], 256, streams[w].table);
        streams[w].i = i - 1, streams[w].j = j[w];
    }
}

// Keeps the first of each value, in order, and returns how many that is. The words are random, so each is its own hash.
size_t drop_repeats(Word* words, size_t count) {
    // A sparse table mispredicts fewer branches; a large one has to be frugal instead.
    size_t size = 1;
    while (size < (count <= 4096 ? 8 : 2) * count) size *= 2;
    std::vector<std::uint32_t> slots(size);  // 1 + an index into `words`, or 0 if free
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
        const Word word = words[i];
        size_t slot = word & (size - 1);
        while (slots[slot] && words[slots[slot] - 1] != word) slot = (slot + 1) & (size - 1);
        if (slots[slot]) continue;
        words[kept++] = word;
        slots[slot] = kept;
    }
    return kept;
}

}  // namespace

void prga(Rc4& stream, void* out, size_t length) { interleaved_prga<1>(&stream, {static_cast<Byte*>(out)}, length); }

void prga(Rc4 (&streams)[2], void* first, void* second, size_t length) {
    interleaved_prga<2>(streams, {static_cast<Byte*>(first), static_cast<Byte*>(second)}, length);
}

void make_distinct(Rc4& stream, Word* words, size_t count) {
    for (size_t kept; (kept = drop_repeats(words, count)) < count;) prga(stream, words + kept, 8 * (count - kept));
}

DistinctWords::DistinctWords(const Rc4& stream, size_t count) {
    do find_repeats(stream, (count + repeats_.size()) / interval + 1);
    while (checkpoints_.size() * interval < count + repeats_.size());
}

// Two passes. The first notes each word whose high bits an earlier word had, which is about one in thirty. The second
// finds where those few first occur.
void DistinctWords::find_repeats(const Rc4& start, size_t intervals) {
    const size_t bits = 16 * intervals * interval;
    std::vector<bool> marks(bits);
    const auto mark = [&](Word word) { return marks[(word >> 32) * bits >> 32]; };
    std::vector<Word> suspects;
    Word words[interval];

    checkpoints_.assign(intervals, start);
    Rc4 stream = start;
    for (Rc4& checkpoint : checkpoints_) {
        checkpoint = stream;
        prga(stream, words, sizeof words);
        for (Word word : words) {
            if (mark(word)) suspects.push_back(word);
            mark(word) = true;
        }
    }

    std::sort(suspects.begin(), suspects.end());
    std::fill(marks.begin(), marks.end(), false);
    for (Word word : suspects) mark(word) = true;
    std::vector<bool> occurred(suspects.size());
    repeats_.clear();
    stream = start;
    for (size_t first = 0; first < intervals * interval; first += interval) {
        prga(stream, words, sizeof words);
        for (size_t i = 0; i < interval; ++i) {
            if (!mark(words[i])) continue;
            const size_t place = std::lower_bound(suspects.begin(), suspects.end(), words[i]) - suspects.begin();
            if (place == suspects.size() || suspects[place] != words[i]) continue;
            if (occurred[place]) repeats_.push_back(first + i);
            occurred[place] = true;
        }
    }
}

void DistinctWords::read(size_t first, size_t count, Word* words) const {
    size_t at = first;  // in the stream
    auto repeat = repeats_.begin();
    for (; repeat != repeats_.end() && *repeat <= at; ++repeat) ++at;
    Rc4 stream = checkpoints_[at / interval];
    Word unwanted[interval];
    prga(stream, unwanted, 8 * (at % interval));
    for (; repeat != repeats_.end() && *repeat - at < count; at = *repeat++ + 1) {
        const size_t run = *repeat - at;
        prga(stream, words, 8 * run);
        prga(stream, unwanted, 8);
        words += run, count -= run;
    }
    prga(stream, words, 8 * count);
}

}  // namespace cipherassay
