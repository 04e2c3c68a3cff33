// AES in ECB and CTR modes (SP 800-38A), a thread for each block. The reference is OpenSSL.
#include "aes.cuh"

constexpr u32 THREADS = 1024;
constexpr u32 BLOCK = 16;

template <Direction D, u32 ROUNDS>
__device__ inline void ecb(const u8* source, u8* target, u64 size, const RoundKeys& keys) {
    const uint4* blocks = reinterpret_cast<const uint4*>(source);
    const u64 count = size / BLOCK, stride = thread_count();
    u64 i = thread_id();
    uint4 ahead = i < count ? blocks[i] : uint4{};
    load_tables(D);
    for (; i < count; i += stride) {
        const State first = add_round_key(ahead, keys.of[0]);
        if (i + stride < count) ahead = blocks[i + stride];
        reinterpret_cast<uint4*>(target)[i] = rounds_from<D, 1, ROUNDS>(first, keys);
    }
}

// Rounds 1 and 2 for counter blocks that differ only in byte 14, with 5 look-ups in place of 32: that byte reaches
// only column 1 in the first round, and that column reaches one entry of each column in the second.
class FirstRounds {
    u32 byte_14_key;
    u32 fixed_column;  // column 1 after round 1, but for the share of byte 14
    State fixed_state;  // after round 2, but for the share of that column

    __device__ u32 share_of_byte(u64 counter) const {
        return exchange_halves(look_up<2>(low(counter) << 8 ^ byte_14_key));
    }

    __device__ static State toggle_share(const State& s, u32 column) {
        return {{s.column[0] ^ look_up<1>(column), s.column[1] ^ look_up<0>(column),
                 s.column[2] ^ exchange_halves(look_up<3>(column)), s.column[3] ^ exchange_halves(look_up<2>(column))}};
    }

public:
    __device__ FirstRounds(u64 nonce, u64 counter, const RoundKeys& keys) : byte_14_key(keys.of[0].column[3]) {
        const auto big_endian = [](u32 x) { return __byte_perm(x, 0, 0x0123); };
        const uint4 block = {low(nonce), high(nonce), big_endian(high(counter)), big_endian(low(counter))};
        const State first = full_round<FORWARD>(add_round_key(block, keys.of[0]), keys.of[1]);
        fixed_column = first.column[1] ^ share_of_byte(counter);
        fixed_state = toggle_share(full_round<FORWARD>(first, keys.of[2]), first.column[1]);
    }

    __device__ State operator()(u64 counter) const {
        return toggle_share(fixed_state, fixed_column ^ share_of_byte(counter));
    }
};

// Each thread block takes one stretch of the data. So a thread's counter rises by THREADS, a multiple of 256, and for
// 64 steps on end only its byte 14 changes.
template <u32 ROUNDS>
__device__ inline void ctr(const u8* source, u8* target, u64 size, u64 nonce, u64 first_counter,
                           const RoundKeys& keys) {
    constexpr u32 STEP = THREADS * BLOCK;
    load_tables(FORWARD);
    const u64 stretch = ((size - 1) / STEP / gridDim.x + 1) * STEP;
    const u64 start = blockIdx.x * stretch, end = min(start + stretch, size);
    for (u64 at = start + threadIdx.x * BLOCK; at < end;) {
        u64 counter = first_counter + at / BLOCK;
        const FirstRounds first_rounds(nonce, counter, keys);
        const u64 carry_at = min(at + (0x10000 - counter % 0x10000) * BLOCK, end);
        for (; at < carry_at; at += STEP, counter += THREADS) {
            const uint4 data = source ? load_padded<uint4>(source, at, size) : uint4{};
            store_clipped(target, at, size, data ^ rounds_from<FORWARD, 3, ROUNDS>(first_rounds(counter), keys));
        }
    }
}

struct alignas(16) CtrKey {
    RoundKeys keys;
    u64 nonce;
};

// Row y of the grid makes the keystream of key y.
template <u32 ROUNDS>
__device__ inline void ctr_many(const CtrKey& key, u8* target, u64 pitch, u64 size) {
    ctr<ROUNDS>(nullptr, target + blockIdx.y * pitch, size, key.nonce, 0, key.keys);
}

// The rounds are unrolled, so that each round key is an operand in constant memory.
#define KERNELS(BITS, ROUNDS)                                                                             \
    extern "C" __global__ void __launch_bounds__(THREADS)                                                 \
        aes##BITS##_encrypt(const u8* source, u8* target, u64 size, RoundKeys keys) {                     \
        ecb<FORWARD, ROUNDS>(source, target, size, keys);                                                 \
    }                                                                                                     \
    extern "C" __global__ void __launch_bounds__(THREADS)                                                 \
        aes##BITS##_decrypt(const u8* source, u8* target, u64 size, RoundKeys keys) {                     \
        ecb<INVERSE, ROUNDS>(source, target, size, keys);                                                 \
    }                                                                                                     \
    extern "C" __global__ void __launch_bounds__(THREADS)                                                 \
        aes##BITS##_ctr(const u8* source, u8* target, u64 size, u64 nonce, u64 counter, RoundKeys keys) { \
        ctr<ROUNDS>(source, target, size, nonce, counter, keys);                                          \
    }                                                                                                     \
    extern "C" __global__ void __launch_bounds__(THREADS)                                                 \
        aes##BITS##_ctr_many(const CtrKey* keys, u8* target, u64 pitch, u64 size) {                       \
        ctr_many<ROUNDS>(keys[blockIdx.y], target, pitch, size);                                          \
    }

KERNELS(128, 10)
KERNELS(192, 12)
KERNELS(256, 14)
