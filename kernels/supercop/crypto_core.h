/* The sizes and functions of a crypto_core. */
#pragma once
#include "api.h"

#define crypto_core_OUTPUTBYTES CRYPTO_OUTPUTBYTES
#define crypto_core_INPUTBYTES CRYPTO_INPUTBYTES
#define crypto_core_KEYBYTES CRYPTO_KEYBYTES
#define crypto_core_CONSTBYTES CRYPTO_CONSTBYTES

#ifdef __cplusplus
extern "C" {
#endif
int crypto_core(unsigned char *out, const unsigned char *in, const unsigned char *k, const unsigned char *constant);
#ifdef __cplusplus
}
#endif
