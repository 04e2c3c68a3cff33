// RC4, as in reference/rc4.py. One stream is a chain of dependent loads and stores, so these functions advance
// several independent streams in turn, which costs little more than one.
#pragma once

#include <vector>

#include "words.hpp"

namespace cipherassay {

// reference.rc4.ksa on `ways` tables of n entries. All keys have `key_size` bytes; both sizes are powers of two.
template <unsigned n, size_t ways, class Entry>
KERNEL_INLINE void ksa(Entry* const (&tables)[ways], const Byte* const (&keys)[ways], unsigned key_size) {
    unsigned j[ways] = {};
    for (Entry* table : tables)
        for (unsigned i = 0; i < n; ++i) table[i] = i;
    for (unsigned i = 0; i < n; ++i) {
        UNROLLED for (size_t w = 0; w < ways; ++w) {
            const unsigned t = tables[w][i];
            j[w] = (j[w] + t + keys[w][i & (key_size - 1)]) % n;
            tables[w][i] = tables[w][j[w]];
            tables[w][j[w]] = t;
        }
    }
}

// A stream's state, once `ksa` has filled the table.
struct Rc4 {
    Byte table[256];
    Byte i = 0, j = 0;
};

// reference.rc4.prga: the next `length` bytes of one stream, or of two that have given equally many so far.
void prga(Rc4& stream, void* out, size_t length);
void prga(Rc4 (&streams)[2], void* first, void* second, size_t length);

// reference.rc4.distinct_words, given the stream's first `count` words: drops repeats and draws replacements.
void make_distinct(Rc4& stream, Word* words, size_t count);

// The same words, where they are too many to keep. This keeps only the stream's state at intervals and the places of
// the repeats, about a quarter of a byte for each word, and makes the words again when they are read.
class DistinctWords {
public:
    static constexpr size_t interval = 1024;  // words; a read is fastest from a multiple of this

    DistinctWords(const Rc4& stream, size_t count);
    void read(size_t first, size_t count, Word* words) const;

private:
    void find_repeats(const Rc4& start, size_t intervals);

    std::vector<Rc4> checkpoints_;
    std::vector<size_t> repeats_;  // ascending numbers of words in the stream
};

}  // namespace cipherassay
