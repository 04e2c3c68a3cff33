/* SHA3-256 with only the first ROUNDS rounds of Keccak-f[1600], in the notation of FIPS 202. It is a subject for
   `cipherassay audit --sweep`, and must not protect data. */
#include <stdint.h>

#include "api.h"

#ifndef ROUNDS
#define ROUNDS 24
#endif

#define RATE (200 - 2 * CRYPTO_BYTES)
#define UNROLLED _Pragma("GCC unroll 24")

typedef uint64_t State[5][5]; /* [y][x] */

static uint64_t rotated(uint64_t lane, int by) { return lane << by | lane >> (-by & 63); }

static void theta(State A) {
    uint64_t C[5];
    UNROLLED for (int x = 0; x < 5; x++) C[x] = A[0][x] ^ A[1][x] ^ A[2][x] ^ A[3][x] ^ A[4][x];
    UNROLLED for (int x = 0; x < 5; x++)
        UNROLLED for (int y = 0; y < 5; y++) A[y][x] ^= C[(x + 4) % 5] ^ rotated(C[(x + 1) % 5], 1);
}

/* Both steps follow the orbit of (1, 0), in which pi moves each lane to the next one's place. */
static void rho_and_pi(State A, State B) {
    int x = 1, y = 0;
    B[0][0] = A[0][0];
    UNROLLED for (int t = 0; t < 24; t++) {
        const int next = (2 * x + 3 * y) % 5;
        B[next][y] = rotated(A[y][x], (t + 1) * (t + 2) / 2 % 64);
        x = y, y = next;
    }
}

static void chi(State B, State A) {
    UNROLLED for (int y = 0; y < 5; y++)
        UNROLLED for (int x = 0; x < 5; x++) A[y][x] = B[y][x] ^ (~B[y][(x + 1) % 5] & B[y][(x + 2) % 5]);
}

/* The constant is the next seven bits of the register R, whose polynomial is x^8 + x^6 + x^5 + x^4 + 1. */
static uint8_t iota(State A, uint8_t R) {
    UNROLLED for (int j = 0; j < 7; j++) {
        if (R & 1) A[0][0] ^= UINT64_C(1) << ((1 << j) - 1);
        R = (uint8_t)(R & 0x80 ? R << 1 ^ 0x71 : R << 1);
    }
    return R;
}

static void permute(State A) {
    State B;
    uint8_t R = 1;
    for (int round = 0; round < ROUNDS; round++) theta(A), rho_and_pi(A, B), chi(B, A), R = iota(A, R);
}

static void absorb(State A, unsigned place, uint64_t byte) { A[place / 40][place / 8 % 5] ^= byte << place % 8 * 8; }

int crypto_hash(unsigned char *digest, const unsigned char *message, unsigned long long length) {
    State A = {{0}};
    unsigned place = 0;
    while (length--) {
        absorb(A, place, *message++);
        if (++place == RATE) permute(A), place = 0;
    }
    absorb(A, place, 0x06), absorb(A, RATE - 1, 0x80);
    permute(A);
    for (int i = 0; i < CRYPTO_BYTES; i++) digest[i] = (unsigned char)(A[0][i / 8] >> i % 8 * 8);
    return 0;
}
