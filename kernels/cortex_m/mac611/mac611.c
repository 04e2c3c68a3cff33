// The definition adds a block and then multiplies. Here the order is x = x * k + block, which lets the addition ride
// on the multiplier's carries. So each subkey acts one block later, and a block of zeros ends the hash.
#include "field.h"

enum { CHUNK = 1024 * BLOCK };

typedef struct {
  uint64_t x;
  const mac611_multiplier *k;
  uint32_t index;  // of the subkey k
  size_t room;     // bytes that k may still take
  mac611_multiplier later;
} hash;

static void derive(mac611_multiplier *multiplier, const noekeon_key *cipher, uint32_t index) {
  uint32_t block[4];
  clear_words(block, 4);
  block[2] = index;
  noekeon_encrypt(cipher, block);
  mac611_prepare(multiplier, reduce((uint64_t)block[1] << 32 | block[0]));
}

// Returns what is left, which is less than a block.
static const uint8_t *absorb(hash *h, const noekeon_key *cipher, const uint8_t *data, const uint8_t *end) {
  while (end - data >= BLOCK) {
    if (h->room == 0) {
      derive(&h->later, cipher, ++h->index);
      h->k = &h->later;
      h->room = CHUNK;
    }
    const uint8_t *rest = mac611_horner(h->k, data, (size_t)(end - data) < h->room ? end : data + h->room, &h->x);
    h->room -= rest - data;
    data = rest;
  }
  return data;
}

void mac611_setup(mac611_key *key, const uint8_t bytes[16]) {
  noekeon_setup(&key->cipher, bytes);
  derive(&key->first, &key->cipher, 0);
}

void mac611_tag(uint8_t tag[8], const mac611_key *key, const uint8_t *message, size_t length, const uint8_t nonce[8]) {
  hash h;
  h.x = 0;
  h.k = &key->first;
  h.index = 0;
  h.room = BLOCK + CHUNK;
  const uint8_t *rest = absorb(&h, &key->cipher, message, message + length);

  // The short block if there is one, the length and the zeros. They start at byte 1, so that the length is aligned.
  uint32_t words[6];
  uint8_t *ending = (uint8_t *)words + 1;
  size_t left = message + length - rest;
  clear_words(words, 6);
  copy_bytes(ending, rest, left);
  words[2] = length;
  absorb(&h, &key->cipher, left ? ending : ending + BLOCK, ending + 3 * BLOCK);

  uint64_t x = reduce(h.x) | UINT64_C(1) << 63;
  words[0] = x;
  words[1] = x >> 32;
  load_words(words + 2, nonce, 2);
  noekeon_encrypt(&key->cipher, words);
  store_words(tag, words, 2);
}
