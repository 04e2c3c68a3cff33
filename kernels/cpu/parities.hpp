// How often each XOR of a few bits is 1, over many rows: the counting of the audit's differential-linear search.
#pragma once

#include "words.hpp"

namespace cipherassay::parities {

constexpr size_t MOST_WEIGHT = 4, WIDEST = 64;

// How many masks there are of 1 to `weight` of so many bits.
size_t masks(size_t bits, size_t weight);

// Adds to each mask's count the rows of `first` XOR `second` on which its parity is odd. A row has `width` bytes, and
// its bit 8i + j has the weight 2^j in byte i. A mask is a rising list of bits, and masks are in lexicographic order.
void count(const Byte* first, const Byte* second, size_t rows, size_t width, size_t weight, std::uint32_t* counts);

}  // namespace cipherassay::parities
