// MAC611 for the Cortex-M0+ and M4: reference/mac611.py.
//
// Compile mac611.c and ../noekeon.c with the files of one variant, and give your own code the same -D flags:
//
//   small    -Os -DFAST=0             prepare.c, and horner_m0.S or horner_m4.S
//   fast     -O3 -DFAST=1             the same
//   tables   -O3 -DFAST=1 -DTABLES    horner_tables.S, for an M0+ with the slow multiplier
//
// The tables variant needs 16 KB for the key and 16 KB of stack; the others need under 1 KB in all. None needs a C
// library or has writable globals. Only Clang is tested.
//
// Buffers may have any alignment. Never reuse a nonce under one key. To verify a tag, compute it again and compare in
// constant time.
//
// No branch depends on the key or on a message's bytes. tests/cortex_m/ checks that, so run it with your compiler. The
// tables variant indexes RAM by secrets, which takes constant time only without a data cache. Nothing here resists
// power analysis, or wipes the stack.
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
