// Polynomial hashing in GF(2^BITS), with a table for each chunk of CHUNK bits: binary_hash in reference/rivals.py.
// An element is little-endian, with the constant term in bit 0.
#include "../words.h"

enum { WORDS = BITS / 32, CHUNKS = BITS / CHUNK, VALUES = 1 << CHUNK };
enum { MODULUS = BITS == 64 ? 0x1b : 0x87 };  // x^64 = x^4 + x^3 + x + 1, and x^128 = x^7 + x^2 + x + 1

typedef struct {
  uint32_t products[CHUNKS][VALUES][WORDS];  // [i][v] = v * x^(CHUNK i) * k
} binary_field_key;

INLINE void times_x(uint32_t k[WORDS]) {
  uint32_t carry = mask_of(k[WORDS - 1] >> 31) & MODULUS;
  UNROLLED for (int w = WORDS - 1; w > 0; w--) k[w] = k[w] << 1 | k[w - 1] >> 31;
  k[0] = k[0] << 1 ^ carry;
}

void binary_field_setup(binary_field_key *key, const uint8_t *bytes) {
  uint32_t k[WORDS];
  load_words(k, bytes, WORDS);
  ROLLED for (int i = 0; i < CHUNKS; i++) {
    uint32_t(*table)[WORDS] = key->products[i];
    clear_words(table[0], WORDS);
    UNROLLED for (int bit = 1; bit < VALUES; bit *= 2) {
      ROLLED for (int v = 0; v < bit; v++) {
        UNROLLED for (int w = 0; w < WORDS; w++) table[bit + v][w] = table[v][w] ^ k[w];
      }
      times_x(k);
    }
  }
}
