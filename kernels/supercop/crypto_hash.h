/* The sizes and functions of a crypto_hash. */
#pragma once
#include "api.h"

#define crypto_hash_BYTES CRYPTO_BYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_hash(unsigned char *digest, const unsigned char *in, unsigned long long length);
#ifdef __cplusplus
}
#endif
