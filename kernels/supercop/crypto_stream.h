/* The sizes and functions of a crypto_stream. */
#pragma once
#include "api.h"

#define crypto_stream_KEYBYTES CRYPTO_KEYBYTES
#define crypto_stream_NONCEBYTES CRYPTO_NONCEBYTES
#define crypto_stream_BEFORENMBYTES CRYPTO_BEFORENMBYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_stream(unsigned char *out, unsigned long long length, const unsigned char *n, const unsigned char *k);
int crypto_stream_xor(unsigned char *out, const unsigned char *in, unsigned long long length,
                      const unsigned char *n, const unsigned char *k);
int crypto_stream_beforenm(unsigned char *prepared, const unsigned char *k);
int crypto_stream_afternm(unsigned char *out, unsigned long long length, const unsigned char *n,
                          const unsigned char *prepared);
int crypto_stream_xor_afternm(unsigned char *out, const unsigned char *in, unsigned long long length,
                              const unsigned char *n, const unsigned char *prepared);
#ifdef __cplusplus
}
#endif
