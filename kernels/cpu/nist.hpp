// The counting behind NIST SP 800-22. checks/batteries/nist/ turns the counts into p-values.
//
// A sequence has one byte, 0 or 1, for each bit. Only the lowest bit of a byte is ever used as an index.
#pragma once

#include "words.hpp"

namespace cipherassay::nist {

using Count = std::int64_t;

// Adds to counts[w] the windows of `width` bits that equal w, with the first bit highest. Windows overlap.
void count_windows(const Byte* bits, size_t length, unsigned width, std::uint32_t* counts);

struct RunsOfOnes {
    Count longest;
    Count windows;  // how many windows of `width` bits hold only ones
};
RunsOfOnes runs_of_ones(const Byte* bits, size_t length, unsigned width);

// The rank over GF(2) of the matrix whose 32 rows are the next 32 x 32 bits.
unsigned rank_32(const Byte* bits);

// Maurer's sum: log2 of the distance to each word's last occurrence, over all words but the first `skipped`.
double log_distances(const Byte* bits, size_t words, unsigned width, size_t skipped);

// The length of the shortest LFSR that makes each of `blocks` blocks of `length` bits.
void linear_complexities(const Byte* bits, size_t blocks, size_t length, Count* complexities);

// The walk that steps up for a one and down for a zero. A cycle ends where it returns to 0, or with the sequence.
struct Walk {
    static constexpr int near = 4, far = 9, most_visits = 5;
    Count lowest, highest, end;
    Count cycles[2 * near + 1][most_visits + 1];  // [near + x][k]: those with k visits to x; the last, with k or more
    Count visits[2 * far + 1];                    // [far + x]: all visits to x
};
Walk walk(const Byte* bits, size_t length);

}  // namespace cipherassay::nist
