// Poly1305-AES with Noekeon for AES: poly1305 in reference/rivals.py. The key is the cipher's, then r.
//
// Everything is modulo p = 2^130 - 5. The hash h is five words, and between blocks the last is at most 4.
#include "../noekeon.h"
#include "../words.h"

typedef struct {
#if __thumb2__
  uint32_t words[7];  // r0 to r3, then s1 to s3, where s = 5r / 4
#else
  uint32_t rows[2][9][5];  // [.][i] = r * 2^(16 i) in ten limbs of 13 bits: the low five, then the high five
#endif
} multiplier;

typedef struct {
  multiplier r;
  noekeon_key cipher;
} poly1305_key;

// h = (h + block + pad * 2^128) * r for each block before `end`, of which there is at least one.
void poly1305_blocks(const multiplier *r, const uint8_t *blocks, const uint8_t *end, uint32_t h[5], uint32_t pad);

#if __thumb2__

INLINE void prepare(multiplier *m, const uint32_t r[4]) {
  UNROLLED for (int i = 0; i < 4; i++) m->words[i] = r[i];
  UNROLLED for (int i = 1; i < 4; i++) m->words[3 + i] = r[i] + r[i] / 4;
}

#else

enum { LIMB = (1 << 13) - 1 };

INLINE void prepare(multiplier *m, const uint32_t r[4]) {
  uint32_t limbs[10];
  clear_words(limbs, 10);
  ROLLED for (int j = 0; j < 10; j++) {
    uint32_t word = 13 * j / 32, shift = 13 * j % 32;
    limbs[j] = (r[word] >> shift | (word < 3 ? r[word + 1] << 1 << (31 - shift) : 0)) & LIMB;
  }
  ROLLED for (int i = 0; i < 9; i++) {
    ROLLED for (int j = 0; j < 5; j++) m->rows[0][i][j] = limbs[j], m->rows[1][i][j] = limbs[5 + j];
    // Times 2^16: up by a limb and three bits. A carry can go round twice, and the third pass leaves none.
    uint32_t carry = 0, below = 5 * limbs[9];
    ROLLED for (int j = 0; j < 10; j++) {
      uint32_t limb = limbs[j];
      limbs[j] = below << 3;
      below = limb;
    }
    ROLLED for (int pass = 0; pass < 3; pass++, carry *= 5) {
      UNROLLED_IF_FAST for (int j = 0; j < 10; j++) {
        carry += limbs[j];
        limbs[j] = carry & LIMB;
        carry >>= 13;
      }
    }
  }
}

#endif

void poly1305_setup(poly1305_key *key, const uint8_t bytes[32]) {
  uint32_t r[4];
  noekeon_setup(&key->cipher, bytes);
  copy_bytes(r, bytes + 16, 16);
  UNROLLED for (int i = 0; i < 4; i++) r[i] &= i ? 0x0ffffffc : 0x0fffffff;
  prepare(&key->r, r);
}

void poly1305_tag(uint8_t tag[16], const poly1305_key *key, const uint8_t *message, size_t length,
                  const uint8_t nonce[16]) {
  uint32_t h[5], block[4];
  size_t left = length % 16;
  clear_words(h, 5);
  if (length >= 16) poly1305_blocks(&key->r, message, message + length - left, h, 1);
  if (left) {
    load_short_block(block, message + length - left, left);
    ((uint8_t *)block)[left] = 1;
    poly1305_blocks(&key->r, (const uint8_t *)block, (const uint8_t *)(block + 4), h, 0);
  }
  load_words(block, nonce, 4);
  noekeon_encrypt(&key->cipher, block);

  // h is below 2p. If h + 5 reaches 2^130, then subtracting p adds 5 to the 128 bits that are kept.
  uint64_t sum = 5;
  UNROLLED_IF_FAST for (int i = 0; i < 4; i++) sum = (sum + h[i]) >> 32;
  sum = mask_of((h[4] + (uint32_t)sum) >> 2) & 5;
  UNROLLED_IF_FAST for (int i = 0; i < 4; i++) {
    sum += (uint64_t)h[i] + block[i];
    block[i] = sum;
    sum >>= 32;
  }
  store_words(tag, block, 4);
}
