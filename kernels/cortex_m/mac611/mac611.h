// MAC611 for the Cortex-M0+ and M4: reference/mac611.py. The variants are -DFAST=0, -DFAST=1 and -DFAST=1 -DTABLES.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../noekeon.h"

// A subkey k, in the form in which this variant multiplies by it. Everything is modulo p = 2^61 - 1.
typedef struct {
#if TABLES
  uint64_t products[256][8];  // [b][i] = b * 256^i * k
#elif __thumb2__
  uint64_t eightfold;  // 8k, not reduced
#else
  // [n][i] = k^(n+1) times the weight of piece i, in four limbs of 12 bits and one of 13.
  uint32_t rows[FAST ? 4 : 1][4][5];
#endif
} mac611_multiplier;

typedef struct {
  noekeon_key cipher;
  mac611_multiplier first;  // later subkeys are made on the stack, as a message needs them
} mac611_key;

void mac611_setup(mac611_key *key, const uint8_t bytes[16]);
void mac611_tag(uint8_t tag[8], const mac611_key *key, const uint8_t *message, size_t length, const uint8_t nonce[8]);
