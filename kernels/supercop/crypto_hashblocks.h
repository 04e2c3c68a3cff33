/* The sizes and functions of a crypto_hashblocks. */
#pragma once
#include "api.h"

#define crypto_hashblocks_STATEBYTES CRYPTO_STATEBYTES
#define crypto_hashblocks_BLOCKBYTES CRYPTO_BLOCKBYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_hashblocks(unsigned char *state, const unsigned char *in, unsigned long long length);
#ifdef __cplusplus
}
#endif
