// The baseline for dkema.cu, arranged like the paper's Algorithm 4: a word for each thread, one copy of the S-box, sums
// in shared memory, and every fourth thread diffusing for its neighbours. The barriers marked "added" are missing there.
// A second launch stands in for the cooperative grid's barrier.
#include "dkema.cuh"

constexpr u32 THREADS = 1024;

__device__ inline u64 mix(u64 x, const u8* sbox) {
    u64 substituted = 0;
#pragma unroll
    for (u32 shift = 0; shift < 64; shift += 8) substituted |= u64(sbox[x >> shift & 255]) << shift;
    return finish(scramble(substituted));
}

// Leaves each thread block's share of Sum in `partial`.
template <bool TABLE_BARRIER>
__device__ void sum_words(const DkemaKey* key, const u8* data, u64 size, u64 position, u64* partial) {
    __shared__ u64 sums[THREADS], mixed[THREADS];
    __shared__ u8 sbox[256];
    const u32 me = threadIdx.x;
    sums[me] = 0;
    if (me < 256) sbox[me] = key->s1[me];
    if (TABLE_BARRIER) __syncthreads();  // added

    const u64 words = (size + 31) / 32 * LISTING_WORDS;
    for (u64 word = thread_id(); word - lane_id() < words; word += thread_count()) {
        const u64 i = position / 8 + word;
        const u64 keyed = load_padded<u64>(data, 8 * word, size) ^ i ^ key->seeds()[i % LISTING_SEEDS];
        mixed[me] = mix(rotl64(keyed, sbox[i % 256]), sbox);
        __syncwarp();  // added
        if (me % LISTING_WORDS == 0 && word < words) {
            const u64 t = mix(mixed[me] ^ mixed[me + 1] ^ mixed[me + 2] ^ mixed[me + 3], sbox);
            for (u32 j = 0; j < LISTING_WORDS; j++) sums[me + j] ^= mixed[me + j] ^ t;
        }
        __syncwarp();  // added
    }

    for (u32 half = THREADS / 2; half >= LISTING_WORDS; half /= 2) {
        __syncthreads();
        if (me < half) sums[me] ^= sums[me + half];
    }
    if (me < LISTING_WORDS) partial[blockIdx.x * LISTING_WORDS + me] = sums[me];
}

extern "C" __global__ void __launch_bounds__(THREADS)
    dkema_plain_sum(const DkemaKey* key, const u8* data, u64 size, u64 position, u64* partial) {
    sum_words<true>(key, data, size, position, partial);
}

// Wrong on purpose, for analysis/dkema/barrier.py: as in the listing, a thread may read the S-box before it is loaded.
extern "C" __global__ void __launch_bounds__(THREADS)
    dkema_racy_sum(const DkemaKey* key, const u8* data, u64 size, u64 position, u64* partial) {
    sum_words<false>(key, data, size, position, partial);
}

// One thread adds the shares to `sum`, and makes it the tag if `last`.
extern "C" __global__ void dkema_plain_gather(const DkemaKey* key, const u64* partial, u64* sum, u32 blocks, u32 last) {
    u64 total[LISTING_WORDS] = {sum[0], sum[1], sum[2], sum[3]};
    for (u32 block = 0; block < blocks; block++)
        for (u32 j = 0; j < LISTING_WORDS; j++) total[j] ^= partial[block * LISTING_WORDS + j];
    const u64 t = last ? mix(total[0] ^ total[1] ^ total[2] ^ total[3], key->s1) : 0;
    for (u32 j = 0; j < LISTING_WORDS; j++) sum[j] = total[j] ^ t;
}
