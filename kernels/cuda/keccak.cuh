// Keccak-f[1600] in one thread's registers: `keccak_p` of reference/keccak.py. Lane (x, y) is A[x + 5 * y].
#pragma once
#include "common.cuh"

constexpr int LANES = 25, ROUNDS = 24;
constexpr int THREADS = 128;

// Rounds in the loop's body. All 24 make 69 KB of code, which runs slower; see keccak_constants.cu.
constexpr int LOOPED = 2;

struct RoundConstants {
    u64 at[ROUNDS] = {};

    // FIPS 202, Algorithms 5 and 6. The register's polynomial is x^8 + x^6 + x^5 + x^4 + 1.
    __host__ __device__ constexpr RoundConstants() {
        u32 lfsr = 1;
        for (u64& constant : at) {
            for (int j = 0; j <= 6; j++) {
                constant |= u64(lfsr & 1) << ((1 << j) - 1);
                lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
            }
        }
    }
};

struct RhoOffsets {
    u32 at[LANES] = {};

    // FIPS 202, Algorithm 2
    __host__ __device__ constexpr RhoOffsets() {
        for (int t = 0, x = 1, y = 0; t < LANES - 1; t++) {
            at[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
            const int next = (2 * x + 3 * y) % 5;
            x = y, y = next;
        }
    }
};

__constant__ RoundConstants round_constants;

// As one instruction for each half. Left alone, the compiler shares b ^ c between lanes, which takes more.
__device__ inline u64 xor3(u64 a, u64 b, u64 c) {
    u32 lower, upper;
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(lower) : "r"(low(a)), "r"(low(b)), "r"(low(c)));
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(upper) : "r"(high(a)), "r"(high(b)), "r"(high(c)));
    return join(lower, upper);
}

// With `sparse`, most lanes are known zeros, which the compiler can only drop from plain XORs.
template <bool sparse = false>
__device__ inline void keccak_round(u64 (&A)[LANES], u64 round_constant) {
    constexpr RhoOffsets rho;
    const auto sum = [](u64 a, u64 b, u64 c) { return sparse ? a ^ (b ^ c) : xor3(a, b, c); };
    u64 C[5], B[LANES];
#pragma unroll
    for (int x = 0; x < 5; x++) C[x] = sum(sum(A[x], A[x + 5], A[x + 10]), A[x + 15], A[x + 20]);
#pragma unroll
    for (int i = 0; i < LANES; i++) {
        const int x = i % 5, y = i / 5;
        const u64 theta = sum(A[i], C[(x + 4) % 5], rotl64(C[(x + 1) % 5], 1));
        B[y + 5 * ((2 * x + 3 * y) % 5)] = rotl64(theta, rho.at[i]);  // and pi
    }
#pragma unroll
    for (int i = 0; i < LANES; i++) A[i] = B[i] ^ (~B[i / 5 * 5 + (i + 1) % 5] & B[i / 5 * 5 + (i + 2) % 5]);
    A[0] ^= round_constant;
}

// The first and last rounds stand outside the loop, so that the compiler drops the work on lanes that are zero before
// or unused after.
template <int unrolled, bool sparse = false>
__device__ inline void permute(u64 (&A)[LANES], const u64 (&constants)[ROUNDS]) {
    keccak_round<sparse>(A, constants[0]);
#pragma unroll unrolled
    for (int i = 1; i < ROUNDS - 1; i++) keccak_round(A, constants[i]);
    keccak_round(A, constants[ROUNDS - 1]);
}

// The paper's case: equally long messages of up to 32 bytes, back to back, with a rate of 136 and a 32-byte digest.
struct ShortMessages {
    static constexpr int WORDS = 8, RATE_LANES = 17;

    const u8* data;
    uint4* digests;
    u32 count, length;
    u32 kept[WORDS];         // ones over the message's bytes
    u32 padding[WORDS + 2];  // zeros, and the suffix byte where the message ends

    template <int unrolled>
    __device__ void hash(const u64 (&constants)[ROUNDS]) const {
        const u32 index = blockIdx.x * blockDim.x + threadIdx.x;
        if (index >= count) return;
        const u64 start = u64(index) * length, first = start & ~3ull, size = u64(count) * length;
        u32 words[WORDS + 1];  // aligned ones, so they begin up to 3 bytes before the message
        if (first + sizeof words <= size) {
#pragma unroll
            for (int i = 0; i <= WORDS; i++) words[i] = reinterpret_cast<const u32*>(data + first)[i];
        } else {
#pragma unroll
            for (int i = 0; i <= WORDS; i++) words[i] = load_padded<u32>(data, first + 4 * i, size);
        }
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] = (__funnelshift_r(words[i], words[i + 1], 8 * low(start)) & kept[i]) | padding[i];

        u64 A[LANES] = {};
#pragma unroll
        for (int i = 0; i < WORDS / 2; i++) A[i] = join(words[2 * i], words[2 * i + 1]);
        A[WORDS / 2] = padding[WORDS];
        A[RATE_LANES - 1] = 1ull << 63;
        permute<unrolled, true>(A, constants);
        digests[2ull * index] = {low(A[0]), high(A[0]), low(A[1]), high(A[1])};
        digests[2ull * index + 1] = {low(A[2]), high(A[2]), low(A[3]), high(A[3])};
    }
};
