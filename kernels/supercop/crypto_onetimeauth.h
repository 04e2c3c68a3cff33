/* The sizes and functions of a crypto_onetimeauth. */
#pragma once
#include "api.h"

#define crypto_onetimeauth_BYTES CRYPTO_BYTES
#define crypto_onetimeauth_KEYBYTES CRYPTO_KEYBYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_onetimeauth(unsigned char *tag, const unsigned char *in, unsigned long long length,
                       const unsigned char *k);
int crypto_onetimeauth_verify(const unsigned char *tag, const unsigned char *in, unsigned long long length,
                              const unsigned char *k);
#ifdef __cplusplus
}
#endif
