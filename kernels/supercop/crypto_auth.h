/* The sizes and functions of a crypto_auth. */
#pragma once
#include "api.h"

#define crypto_auth_BYTES CRYPTO_BYTES
#define crypto_auth_KEYBYTES CRYPTO_KEYBYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_auth(unsigned char *tag, const unsigned char *in, unsigned long long length, const unsigned char *k);
int crypto_auth_verify(const unsigned char *tag, const unsigned char *in, unsigned long long length,
                       const unsigned char *k);
#ifdef __cplusplus
}
#endif
