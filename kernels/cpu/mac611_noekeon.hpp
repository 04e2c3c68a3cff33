// Noekeon as MAC611 uses it: reference.noekeon. The CUDA kernel includes this file too.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define NOEKEON_FUNCTION __device__ static inline
#else
#define NOEKEON_FUNCTION static inline
#endif

namespace noekeon {

using Quarter = std::uint32_t;

struct Block {
    Quarter a0, a1, a2, a3;
};

NOEKEON_FUNCTION Quarter rotl(Quarter x, int count) { return x << count | x >> (32 - count); }
NOEKEON_FUNCTION Quarter byte_swapped(Quarter x) { return (rotl(x, 8) & 0x00FF00FF) | (rotl(x, 24) & 0xFF00FF00); }
NOEKEON_FUNCTION Quarter spread(Quarter t) { return t ^ rotl(t, 8) ^ rotl(t, 24); }

// The block whose 16 bytes are two little-endian words.
NOEKEON_FUNCTION Block from_le_words(std::uint64_t first, std::uint64_t second) {
    return {byte_swapped(first), byte_swapped(first >> 32), byte_swapped(second), byte_swapped(second >> 32)};
}

NOEKEON_FUNCTION Block theta(Block k, Block a, Quarter constant) {
    a.a0 ^= constant;
    const Quarter even = spread(a.a0 ^ a.a2);
    a = {a.a0 ^ k.a0, a.a1 ^ k.a1 ^ even, a.a2 ^ k.a2, a.a3 ^ k.a3 ^ even};
    const Quarter odd = spread(a.a1 ^ a.a3);
    return {a.a0 ^ odd, a.a1, a.a2 ^ odd, a.a3};
}

NOEKEON_FUNCTION Block nonlinear(Block a) {
    a.a1 ^= ~(a.a3 | a.a2);
    a.a0 ^= a.a2 & a.a1;
    return a;
}

// The first eight bytes, as a little-endian word, of the encryption of two such words.
NOEKEON_FUNCTION std::uint64_t encrypt_le(Block key, std::uint64_t first, std::uint64_t second) {
    Block a = from_le_words(first, second);
    Quarter constant = 0x80;
    for (int round = 0; round < 16; ++round) {
        a = theta(key, a, constant);
        a = nonlinear({a.a0, rotl(a.a1, 1), rotl(a.a2, 5), rotl(a.a3, 2)});
        a = nonlinear({a.a3, a.a1, a.a0 ^ a.a1 ^ a.a2 ^ a.a3, a.a0});
        a = {a.a0, rotl(a.a1, 31), rotl(a.a2, 27), rotl(a.a3, 30)};
        constant = constant << 1 ^ (constant >> 7) * 0x11B;  // doubling in AES's field
    }
    a = theta(key, a, constant);
    return byte_swapped(a.a0) | std::uint64_t{byte_swapped(a.a1)} << 32;
}

}  // namespace noekeon
