// One kernel, with and without the line that stores its digest. A compiler may remove work whose result nobody can
// see, so timing the second measures little more than its launch. Wang and Chu's benchmark has no such line.
#include "keccak.cuh"

// SHA3-256 of one short message to a thread. Every round is written out, so each instruction runs at most once.
template <bool stores>
__device__ inline void hash_one(const ShortMessages& messages) {
    const u64 index = thread_id();
    if (index >= messages.count) return;
    const u8* message = messages.data + index * messages.length;

    u64 A[LANES] = {};
#pragma unroll
    for (u32 i = 0; i < 4 * ShortMessages::WORDS; i++)
        if (i < messages.length) A[i / 8] |= u64(message[i]) << 8 * (i % 8);
#pragma unroll
    for (int i = 0; i <= ShortMessages::WORDS / 2; i++)
        A[i] |= join(messages.padding[2 * i], messages.padding[2 * i + 1]);
    A[ShortMessages::RATE_LANES - 1] = 1ull << 63;
    permute<ROUNDS, true>(A, round_constants.at);

    if constexpr (stores) {
        messages.digests[2 * index] = {low(A[0]), high(A[0]), low(A[1]), high(A[1])};
        messages.digests[2 * index + 1] = {low(A[2]), high(A[2]), low(A[3]), high(A[3])};
    }
}

extern "C" __global__ void __launch_bounds__(THREADS) with_store(const ShortMessages messages) {
    hash_one<true>(messages);
}

extern "C" __global__ void __launch_bounds__(THREADS) without_store(const ShortMessages messages) {
    hash_one<false>(messages);
}
