#include "nist.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cipherassay::nist {
namespace {

// Eight bits as one byte, the first one lowest. The product moves the bit of byte i to place 56 + i, with no carries.
KERNEL_INLINE Word packed(const Byte* bits) { return (load_le(bits) & 0x0101010101010101) * 0x0102040810204080 >> 56; }

// The next 64 bits, the first one lowest. If fewer are `left`, zeros follow them.
KERNEL_INLINE Word packed_word(const Byte* bits, size_t left) {
    Word word = 0;
    size_t i = 0;
    for (; i < 64 && i + 8 <= left; i += 8) word |= packed(bits + i) << i;
    for (; i < 64 && i < left; ++i) word |= Word{bits[i] & 1u} << i;
    return word;
}

// Berlekamp and Massey's algorithm on up to 64 blocks at once: bit j of every word belongs to block j.
void complexities_side_by_side(const std::vector<Word>& reversed, size_t lanes, Count* complexities) {
    const size_t length = reversed.size();
    std::vector<Word> connection(length + 1), earlier(length + 2);
    connection[0] = earlier[length] = ~Word{0};
    std::fill_n(complexities, lanes, 0);
    size_t degree = 0;  // the greatest complexity so far, which bounds the degree of every polynomial in use
    for (size_t n = 0; n < length; ++n) {
        const Word* history = &reversed[length - 1 - n];  // history[i] is bit n - i
        Word* correction = &earlier[length - 1 - n];      // starting one word sooner multiplies it by x

        Word wrong = 0, growing = 0;
        for (size_t i = 0; i <= degree; ++i) wrong ^= connection[i] & history[i];
        for (Word left = wrong; left; left &= left - 1) {
            const int lane = __builtin_ctzll(left);
            const Count before = complexities[lane], after = std::max(before, Count(n + 1) - before);
            growing |= Word{after > before} << lane;
            complexities[lane] = after;
            degree = std::max(degree, size_t(after));
        }
        for (size_t i = 0; i <= degree; ++i) {
            const Word old = connection[i];
            connection[i] ^= correction[i] & wrong;
            correction[i] ^= (correction[i] ^ old) & growing;
        }
    }
}

}  // namespace

void count_windows(const Byte* bits, size_t length, unsigned width, std::uint32_t* counts) {
    const Word mask = (Word{1} << width) - 1;
    Word window = 0;
    for (size_t i = 0; i < length; ++i) {
        window = 2 * window + (bits[i] & 1);
        if (i + 1 >= width) ++counts[window & mask];
    }
}

RunsOfOnes runs_of_ones(const Byte* bits, size_t length, unsigned width) {
    RunsOfOnes found{};
    Count open = 0;  // the run at the end of the word before
    Word before = 0;
    for (size_t at = 0; at < length; at += 64) {
        const Word word = packed_word(bits + at, length - at);

        Word window_ends = word;
        for (unsigned back = 1; back < width; ++back) window_ends &= word << back | before >> (64 - back);
        found.windows += __builtin_popcountll(window_ends);

        Count inside = 0;
        for (Word runs = word; runs; runs &= runs << 1) ++inside;  // each step shortens every run by one
        const Count continued = open + (~word ? __builtin_ctzll(~word) : 64);
        found.longest = std::max({found.longest, inside, continued});
        open = ~word ? __builtin_clzll(~word) : continued;
        before = word;
    }
    return found;
}

unsigned rank_32(const Byte* bits) {
    std::uint32_t rows[32];
    for (auto& row : rows) {
        row = packed(bits) | packed(bits + 8) << 8 | packed(bits + 16) << 16 | packed(bits + 24) << 24;
        bits += 32;
    }
    unsigned rank = 0;
    for (int i = 0; i < 32; ++i) {
        const std::uint32_t pivot = rows[i], column = pivot & -pivot;
        rank += pivot != 0;
        for (auto& row : rows) row ^= row & column ? pivot : 0;
    }
    return rank;
}

double log_distances(const Byte* bits, size_t words, unsigned width, size_t skipped) {
    std::vector<size_t> last_seen(size_t{1} << width);
    double sum = 0, product = 1;  // one logarithm serves 16 distances, whose product cannot overflow
    for (size_t i = 1; i <= words; ++i) {
        size_t word = 0;
        for (unsigned j = 0; j < width; ++j) word = 2 * word + (*bits++ & 1);
        if (i > skipped) product *= double(i - last_seen[word]);
        last_seen[word] = i;
        if (i % 16 == 0) sum += std::log2(product), product = 1;
    }
    return sum + std::log2(product);
}

void linear_complexities(const Byte* bits, size_t blocks, size_t length, Count* complexities) {
    std::vector<Word> slices(length);
    for (size_t first = 0; first < blocks; first += 64) {
        const size_t lanes = std::min<size_t>(64, blocks - first);
        std::fill(slices.begin(), slices.end(), 0);
        for (size_t lane = 0; lane < lanes; ++lane, bits += length)
            for (size_t i = 0; i < length; ++i) slices[i] |= Word{bits[i] & 1u} << lane;
        std::reverse(slices.begin(), slices.end());
        complexities_side_by_side(slices, lanes, complexities + first);
    }
}

Walk walk(const Byte* bits, size_t length) {
    Walk found{};
    Count position = 0, lowest = 0, highest = 0, before[2 * Walk::near + 1] = {};
    const auto end_cycle = [&] {
        for (int i = 0; i <= 2 * Walk::near; ++i) {
            const Count visits = found.visits[Walk::far - Walk::near + i];
            ++found.cycles[i][std::min<Count>(visits - before[i], Walk::most_visits)];
            before[i] = visits;
        }
    };
    for (size_t i = 0; i < length; ++i) {
        position += 2 * bits[i] - 1;
        lowest = std::min(lowest, position);
        highest = std::max(highest, position);
        if (position < -Walk::far || position > Walk::far) continue;
        ++found.visits[Walk::far + position];
        if (position == 0) end_cycle();
    }
    if (position != 0) end_cycle();
    found.lowest = lowest, found.highest = highest, found.end = position;
    return found;
}

}  // namespace cipherassay::nist
