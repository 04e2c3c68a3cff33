/* What the crypto_verify_N.h share. */
#pragma once

/* 0 if the strings are equal and -1 if not, in a time that depends only on their length. */
static inline int cipherassay_compare(const unsigned char *x, const unsigned char *y, int length) {
    unsigned difference = 0;
    for (int i = 0; i < length; i++) difference |= x[i] ^ y[i];
    return (int)((difference - 1) >> 8 & 1) - 1;
}
