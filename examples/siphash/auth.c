/* A MAC in C: SipHash-2-4, laid out as in SUPERCOP. Try it with -p ROUNDS=1 -p FINAL_ROUNDS=1. */
#include <stdint.h>

#ifndef ROUNDS
#define ROUNDS 2
#endif
#ifndef FINAL_ROUNDS
#define FINAL_ROUNDS 4
#endif

static uint64_t rotated(uint64_t word, int bits) { return word << bits | word >> (64 - bits); }

static uint64_t little_endian(const unsigned char *bytes, int count) {
    uint64_t word = 0;
    for (int i = 0; i < count; i++) word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static inline void mix(uint64_t v[4], int rounds) {
    while (rounds--) {
        v[0] += v[1], v[1] = rotated(v[1], 13) ^ v[0], v[0] = rotated(v[0], 32);
        v[2] += v[3], v[3] = rotated(v[3], 16) ^ v[2];
        v[0] += v[3], v[3] = rotated(v[3], 21) ^ v[0];
        v[2] += v[1], v[1] = rotated(v[1], 17) ^ v[2], v[2] = rotated(v[2], 32);
    }
}

static inline void absorb(uint64_t v[4], uint64_t word) {
    v[3] ^= word;
    mix(v, ROUNDS);
    v[0] ^= word;
}

int crypto_auth(unsigned char *tag, const unsigned char *in, unsigned long long length, const unsigned char *key) {
    const uint64_t k0 = little_endian(key, 8), k1 = little_endian(key + 8, 8);
    uint64_t v[4] = {k0 ^ 0x736f6d6570736575, k1 ^ 0x646f72616e646f6d, k0 ^ 0x6c7967656e657261, k1 ^ 0x7465646279746573};
    for (const unsigned char *end = in + length / 8 * 8; in < end; in += 8) absorb(v, little_endian(in, 8));
    absorb(v, little_endian(in, length % 8) | length << 56);
    v[2] ^= 0xff;
    mix(v, FINAL_ROUNDS);
    for (int i = 0; i < 8; i++) tag[i] = (v[0] ^ v[1] ^ v[2] ^ v[3]) >> 8 * i;
    return 0;
}
