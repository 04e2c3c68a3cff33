// CBC-MAC over Noekeon: cbc_mac in reference/rivals.py. It pads with zeros, so it is secure only at one fixed length.
#include "../noekeon.h"
#include "../words.h"

void cbc_mac_setup(noekeon_key *key, const uint8_t bytes[16]) { noekeon_setup(key, bytes); }

INLINE void chain(const noekeon_key *key, uint32_t state[4], const uint32_t block[4]) {
  UNROLLED_IF_FAST for (int i = 0; i < 4; i++) state[i] ^= block[i];
  noekeon_encrypt(key, state);
}

void cbc_mac_tag(uint8_t tag[16], const noekeon_key *key, const uint8_t *message, size_t length) {
  uint32_t state[4], block[4];
  clear_words(state, 4);
  ROLLED for (; length > 16; message += 16, length -= 16) {
    load_words(block, message, 4);
    chain(key, state, block);
  }
  load_short_block(block, message, length);
  chain(key, state, block);
  store_words(tag, state, 4);
}
