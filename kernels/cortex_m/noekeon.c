#include "noekeon.h"

#include "words.h"

enum { ROUNDS = 16 };

// 0x80 and its doublings in AES's field.
static const uint8_t CONSTANTS[ROUNDS + 1] = {0x80, 0x1b, 0x36, 0x6c, 0xd8, 0xab, 0x4d, 0x9a, 0x2f,
                                              0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4};

INLINE uint32_t spread(uint32_t t) {
#if __thumb2__
  return t ^ rotl(t, 8) ^ rotl(t, 24);
#else
  // The two rotations bring each byte its two neighbours. So do these two reversals, in an instruction each.
  uint32_t swapped;
  __asm__("rev16 %0, %1" : "=l"(swapped) : "l"(t));
  return t ^ swapped ^ swap_bytes(t);
#endif
}

INLINE void theta(const uint32_t k[4], uint32_t a[4]) {
  uint32_t t = spread(a[0] ^ a[2]);
  a[1] ^= t ^ k[1];
  a[3] ^= t ^ k[3];
  t = spread(a[1] ^ a[3]);
  a[0] ^= t ^ k[0];
  a[2] ^= t ^ k[2];
}

INLINE void pi(uint32_t a[4], int direction) {
  a[1] = rotl(a[1], direction);
  a[2] = rotl(a[2], 5 * direction);
  a[3] = rotl(a[3], 2 * direction);
}

INLINE void nonlinear(uint32_t a[4]) {
  a[1] ^= ~(a[3] | a[2]);
  a[0] ^= a[2] & a[1];
}

INLINE void gamma(uint32_t a[4]) {
  nonlinear(a);
  uint32_t first = a[0];
  a[0] = a[3];
  a[3] = first;
  a[2] ^= a[0] ^ a[1] ^ a[3];
  nonlinear(a);
}

void noekeon_setup(noekeon_key *key, const uint8_t bytes[16]) {
  ROLLED for (int i = 0; i < 16; i++) ((uint8_t *)key->words)[i ^ 3] = bytes[i];  // big-endian
}

void noekeon_encrypt(const noekeon_key *key, uint32_t block[4]) {
  uint32_t a[4];
  UNROLLED for (int i = 0; i < 4; i++) a[i] = swap_bytes(block[i]);
  UNROLLED_IF_FAST for (int round = 0; round <= ROUNDS; round++) {
    a[0] ^= CONSTANTS[round];
    theta(key->words, a);
    if (round == ROUNDS) break;
    pi(a, 1);
    gamma(a);
    pi(a, -1);
  }
  UNROLLED for (int i = 0; i < 4; i++) block[i] = swap_bytes(a[i]);
}
