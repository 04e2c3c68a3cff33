// Batch mode, one message to a thread: `sponge` of reference/keccak.py.
#include "keccak.cuh"

constexpr int LEAST_RATE_LANES = 9, MOST_RATE_LANES = 21;  // SHA3-512 and SHAKE128

struct Span {
    u64 start, size;
};

// XORs in `rate` bytes from `at`, which may have any alignment. If the message ends sooner, `suffix` follows it.
__device__ inline void absorb(u64 (&A)[LANES], const u8* data, u64 at, u64 end, u32 rate, u32 suffix) {
    if (at % 8 == 0 && at + rate <= end) {
#pragma unroll
        for (int i = 0; i < MOST_RATE_LANES; i++)
            if (i < LEAST_RATE_LANES || 8 * i < rate) A[i] ^= reinterpret_cast<const u64*>(data + at)[i];
        return;
    }
    const u32* words = reinterpret_cast<const u32*>(data) + at / 4;
    // In aligned words: those that the message fills, then the one in which it ends, then zeros.
    const u32 whole = min(end / 4 - at / 4, u64(rate));
    const u32 ragged = load_padded<u32>(data, end & ~3ull, end) | suffix << 8 * (end % 4);
    const auto word = [&](u32 i) { return i < whole ? words[i] : i == whole ? ragged : 0; };
    u32 first = word(0);
#pragma unroll
    for (int i = 0; i < MOST_RATE_LANES; i++) {
        if (8 * i >= rate || 2 * i > whole) break;
        const u32 second = word(2 * i + 1), third = word(2 * i + 2);
        A[i] ^= join(__funnelshift_r(first, second, 8 * low(at)), __funnelshift_r(second, third, 8 * low(at)));
        first = third;
    }
}

// The last bit of pad10*1. Registers cannot be indexed, so each lane is asked.
__device__ inline void end_padding(u64 (&A)[LANES], u32 rate) {
#pragma unroll
    for (int lanes = LEAST_RATE_LANES; lanes <= MOST_RATE_LANES; lanes++) A[lanes - 1] ^= u64(8 * lanes == rate) << 63;
}

// Stores the state's first `size` bytes, in items of type T.
template <class T>
__device__ inline void squeeze(const u64 (&A)[LANES], u8* target, u32 size) {
#pragma unroll
    for (int i = 0; i < MOST_RATE_LANES; i++) {
        if (8 * i >= size) break;
#pragma unroll
        for (u32 at = 0; at < 8; at += sizeof(T))
            if (8 * i + at < size) *reinterpret_cast<T*>(target + 8 * i + at) = T(A[i] >> 8 * at);
    }
}

// Without `spans`, the messages have `length` bytes each and lie back to back.
extern "C" __global__ void __launch_bounds__(THREADS, 4) hash_any(
    const u8* data, const Span* spans, u64 length, u8* digests, u32 count, u32 rate, u32 suffix, u32 digest_size) {
    const u64 index = thread_id();
    if (index >= count) return;
    const Span span = spans ? spans[index] : Span{index * length, length};
    const u64 end = span.start + span.size;
    u8* digest = digests + index * digest_size;

    u64 A[LANES] = {};
    u32 lacking = digest_size;
    for (u64 at = span.start; lacking; at += rate) {  // absorbing and squeezing share one copy of the permutation
        const bool last = at + rate > end;
        if (at <= end) {
            absorb(A, data, at, end, rate, suffix);
            if (last) end_padding(A, rate);
        }
        permute<LOOPED>(A, round_constants.at);
        if (last) {
            const u32 size = min(lacking, rate);
            digest_size % 4 ? squeeze<u8>(A, digest, size) : squeeze<u32>(A, digest, size);
            digest += size, lacking -= size;
        }
    }
}

extern "C" __global__ void __launch_bounds__(THREADS) hash_short(const ShortMessages messages) {
    messages.hash<LOOPED>(round_constants.at);
}
