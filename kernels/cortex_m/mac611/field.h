// Arithmetic modulo p = 2^61 - 1. A number is reduced only as far as its next use needs.
#pragma once

#include "../words.h"
#include "mac611.h"

#define P ((UINT64_C(1) << 61) - 1)
enum { BLOCK = 7 };

// At most p + 7, since 2^61 = 1.
INLINE uint64_t fold(uint64_t x) { return (x & P) + (x >> 61); }

// Below p. After a fold, x + 1 reaches 2^61 just if x is p or more, and then adding 1 and dropping 2^61 subtracts p.
INLINE uint64_t reduce(uint64_t x) {
  x = fold(x);
  return (x + ((x + 1) >> 61)) & P;
}

// k is below p.
void mac611_prepare(mac611_multiplier *multiplier, uint64_t k);

// x = x * k + block, for each whole block before `end`. Returns where it stopped. x is below p, or as a call left it.
const uint8_t *mac611_horner(const mac611_multiplier *k, const uint8_t *blocks, const uint8_t *end, uint64_t *x);
