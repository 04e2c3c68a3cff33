/* What crypto_int8.h to crypto_uint64.h share: the type, and the helpers that symmetric schemes use. None branches. */
#pragma once
#include <stdint.h>

#define CIPHERASSAY_INTEGER(T, base)                                                                          \
    typedef base T;                                                                                           \
    static inline T T##_bottombit_mask(T x) { return (T)(0 - ((uint64_t)x & 1)); }                            \
    static inline T T##_bottombit_01(T x) { return x & 1; }                                                   \
    static inline T T##_bitmod_01(T x, T place) { return x >> (place & (8 * sizeof x - 1)) & 1; }             \
    static inline T T##_bitmod_mask(T x, T place) { return T##_bottombit_mask(T##_bitmod_01(x, place)); }     \
    static inline T T##_topbit_mask(T x) { return T##_bottombit_mask(x >> (8 * sizeof x - 1)); }              \
    static inline T T##_negative_mask(T x) { return T##_topbit_mask(x); }                                     \
    static inline T T##_nonzero_mask(T x) { return T##_topbit_mask(x | (T)(0 - (uint64_t)x)); }               \
    static inline T T##_zero_mask(T x) { return (T)~T##_nonzero_mask(x); }                                    \
    static inline T T##_unequal_mask(T x, T y) { return T##_nonzero_mask(x ^ y); }                            \
    static inline T T##_equal_mask(T x, T y) { return T##_zero_mask(x ^ y); }                                 \
    CIPHERASSAY_BYTE_ORDER(T, T##_load, T##_store, i)                                                         \
    CIPHERASSAY_BYTE_ORDER(T, T##_load_bigendian, T##_store_bigendian, sizeof(T) - 1 - i)

/* Byte i of memory has the weight 256^place. */
#define CIPHERASSAY_BYTE_ORDER(T, load, store, place)                                                         \
    static inline T load(const unsigned char *bytes) {                                                        \
        uint64_t x = 0;                                                                                       \
        for (unsigned i = 0; i < sizeof(T); i++) x |= (uint64_t)bytes[i] << 8 * (place);                      \
        return (T)x;                                                                                          \
    }                                                                                                         \
    static inline void store(unsigned char *bytes, T x) {                                                     \
        for (unsigned i = 0; i < sizeof(T); i++) bytes[i] = (unsigned char)((uint64_t)x >> 8 * (place));      \
    }
