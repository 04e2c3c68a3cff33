// mac611_prepare (field.h) for the variants that use the multiplier.
#include "field.h"

#if __thumb2__

void mac611_prepare(mac611_multiplier *multiplier, uint64_t k) { multiplier->eightfold = k << 3; }

#else

// Doubling rotates the 61 bits.
INLINE uint64_t times_256(uint64_t k) { return (k << 8 & P) | k >> 53; }

// The rows for pieces that start at bits 0, 16, 32 and 48, or at 0, 8, 24 and 40 if the first is a single byte.
static void fill(uint32_t rows[4][5], uint64_t k, int byte_first) {
  ROLLED for (int i = 0; i < 4; i++) {
    UNROLLED for (int j = 0; j < 4; j++) rows[i][j] = k >> 12 * j & 0xfff;
    rows[i][4] = k >> 48;
    k = byte_first && i == 0 ? times_256(k) : times_256(times_256(k));
  }
}

void mac611_prepare(mac611_multiplier *multiplier, uint64_t k) {
  fill(multiplier->rows[0], k, 0);
#if FAST
  static const uint8_t ZEROS[BLOCK];
  ROLLED for (int n = 1; n < 4; n++) {
    mac611_horner(multiplier, ZEROS, ZEROS + BLOCK, &k);  // a single block needs only the first rows
    fill(multiplier->rows[n], reduce(k), n == 1);         // k^2 meets the block at an odd address
  }
#endif
}

#endif
