// The dynamic key, from which DKEMA and ESSENCE derive all their tables.
#pragma once

#include "words.hpp"

namespace cipherassay {

constexpr size_t dynamic_key_size = 64;

// reference.rc4.dynamic_key. Neither the key nor the nonce may be longer than the result.
void derive_dynamic_key(const Byte* key, size_t key_size, const Byte* nonce, size_t nonce_size, Byte* dk);

}  // namespace cipherassay
