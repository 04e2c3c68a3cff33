// Chaskey-12: chaskey in reference/rivals.py.
#include "../words.h"

enum { ROUNDS = 12 };

typedef struct {
  uint32_t k[3][4];  // K, 2K for a whole last block, and 4K for a padded one
} chaskey_key;

void chaskey_setup(chaskey_key *key, const uint8_t bytes[16]) {
  copy_bytes(key->k[0], bytes, 16);
  ROLLED for (int n = 0; n < 2; n++) {
    uint32_t carry = mask_of(key->k[n][3] >> 31) & 0x87;  // x^128 = x^7 + x^2 + x + 1
    ROLLED for (int i = 0; i < 4; i++) {
      key->k[n + 1][i] = key->k[n][i] << 1 ^ carry;
      carry = key->k[n][i] >> 31;
    }
  }
}

INLINE void mix(uint32_t v[4], const uint32_t words[4]) {
  UNROLLED for (int i = 0; i < 4; i++) v[i] ^= words[i];
}

// Mixes in and permutes `count` blocks, at least one. On the M4 the compiler leaves nothing to gain.
#if __thumb2__
static __attribute__((noinline)) void absorb(uint32_t state[4], const uint8_t *blocks, size_t count) {
  uint32_t v[4], block[4];
  UNROLLED for (int i = 0; i < 4; i++) v[i] = state[i];
  ROLLED for (; count; count--, blocks += 16) {
    load_words(block, blocks, 4);
    mix(v, block);
    UNROLLED_IF_FAST for (int round = 0; round < ROUNDS; round++) {
      v[0] += v[1];
      v[2] += v[3];
      v[1] = rotl(v[1], 5) ^ v[0];
      v[3] = rotl(v[3], 8) ^ v[2];
      v[0] = rotl(v[0], 16) + v[3];
      v[2] += v[1];
      v[1] = rotl(v[1], 7) ^ v[2];
      v[3] = rotl(v[3], 13) ^ v[0];
      v[2] = rotl(v[2], 16);
    }
  }
  UNROLLED for (int i = 0; i < 4; i++) state[i] = v[i];
}
#else
void chaskey_aligned_blocks(uint32_t state[4], const void *blocks, size_t count);

static void absorb(uint32_t state[4], const uint8_t *blocks, size_t count) {
  if ((uintptr_t)blocks % 4 == 0) {
    chaskey_aligned_blocks(state, blocks, count);
    return;
  }
  ROLLED for (uint32_t block[4]; count; count--, blocks += 16) {
    load_words(block, blocks, 4);
    chaskey_aligned_blocks(state, block, 1);
  }
}
#endif

void chaskey_tag(uint8_t tag[16], const chaskey_key *key, const uint8_t *message, size_t length) {
  uint32_t state[4], last[4];
  size_t count = length ? (length - 1) / 16 : 0, left = length - 16 * count;
  UNROLLED for (int i = 0; i < 4; i++) state[i] = key->k[0][i];
  if (count) absorb(state, message, count);
  if (FAST && left == 16) {
    load_words(last, message + 16 * count, 4);
  } else {
    load_short_block(last, message + 16 * count, left);
    if (left < 16) ((uint8_t *)last)[left] = 1;
  }
  const uint32_t *whitening = key->k[left < 16 ? 2 : 1];
  mix(state, whitening);
  absorb(state, (const uint8_t *)last, 1);
  mix(state, whitening);
  store_words(tag, state, 4);
}
