// Noekeon in direct-key mode: reference/noekeon.py.
#pragma once

#include <stdint.h>

typedef struct {
  uint32_t words[4];
} noekeon_key;

void noekeon_setup(noekeon_key *key, const uint8_t bytes[16]);

// The block's 16 bytes are encrypted in place. It is an array of words only for the sake of alignment.
void noekeon_encrypt(const noekeon_key *key, uint32_t block[4]);
