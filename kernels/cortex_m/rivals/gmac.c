// GMAC over Noekeon, with the slides' table of 256 bytes: gmac in reference/rivals.py.
//
// An element is four big-endian words whose first bit is the constant term, so a shift to the right multiplies by x.
#include "../noekeon.h"
#include "../words.h"

typedef struct {
  uint32_t multiples[16][4];  // H times each polynomial of four bits
  noekeon_key cipher;
} gmac_key;

void gmac_setup(gmac_key *key, const uint8_t bytes[16]) {
  uint32_t(*multiples)[4] = key->multiples;
  noekeon_setup(&key->cipher, bytes);
  clear_words(multiples[0], 4);
  clear_words(multiples[8], 4);
  noekeon_encrypt(&key->cipher, multiples[8]);
  ROLLED for (int i = 0; i < 4; i++) multiples[8][i] = swap_bytes(multiples[8][i]);
  ROLLED for (int bit = 4; bit; bit /= 2) {
    uint32_t carry = mask_of(multiples[2 * bit][3] & 1) & 0xe1000000;  // x^128 = 1 + x + x^2 + x^7
    ROLLED for (int i = 0; i < 4; i++) {
      multiples[bit][i] = multiples[2 * bit][i] >> 1 ^ carry;
      carry = multiples[2 * bit][i] << 31;
    }
  }
  ROLLED for (int n = 3; n < 16; n++) {
    UNROLLED_IF_FAST for (int i = 0; i < 4; i++) multiples[n][i] = multiples[n & -n][i] ^ multiples[n & (n - 1)][i];
  }
}

// y = (y + block) * H by the comb method: the four words' nibbles share each shift, and there is one reduction.
static void absorb(const gmac_key *key, uint32_t y[4], const uint32_t block[4]) {
  uint32_t z[8];
  clear_words(z, 8);
  UNROLLED for (int i = 0; i < 4; i++) y[i] ^= swap_bytes(block[i]);
  UNROLLED_IF_FAST for (int shift = 0; shift < 32; shift += 4) {
    UNROLLED for (int i = 7; i > 0; i--) z[i] = z[i] >> 4 | z[i - 1] << 28;
    z[0] >>= 4;
    UNROLLED for (int word = 0; word < 4; word++) {
      const uint32_t *multiple = key->multiples[y[word] >> shift & 15];
      UNROLLED for (int i = 0; i < 4; i++) z[word + i] ^= multiple[i];
      __asm__("" ::: "memory");  // or the compiler loads far ahead, and runs out of registers
    }
  }
  UNROLLED for (int i = 7; i >= 4; i--) {
    z[i - 4] ^= z[i] ^ z[i] >> 1 ^ z[i] >> 2 ^ z[i] >> 7;
    z[i - 3] ^= z[i] << 31 ^ z[i] << 30 ^ z[i] << 25;
  }
  UNROLLED for (int i = 0; i < 4; i++) y[i] = z[i];
}

void gmac_tag(uint8_t tag[16], const gmac_key *key, const uint8_t *message, size_t length, const uint8_t nonce[12]) {
  uint32_t y[4], block[4];
  size_t left = length;
  clear_words(y, 4);
  ROLLED for (; left >= 16; message += 16, left -= 16) {
    load_words(block, message, 4);
    absorb(key, y, block);
  }
  if (left) {
    load_short_block(block, message, left);
    absorb(key, y, block);
  }
  clear_words(block, 4);
  block[0] = swap_bytes(length >> 29);
  block[1] = swap_bytes(length << 3);
  absorb(key, y, block);

  load_words(block, nonce, 3);
  block[3] = swap_bytes(1);
  noekeon_encrypt(&key->cipher, block);
  UNROLLED_IF_FAST for (int i = 0; i < 4; i++) block[i] ^= swap_bytes(y[i]);
  store_words(tag, block, 4);
}
