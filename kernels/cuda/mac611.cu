// The hash of MAC611: reference.mac611.xpoly.
//
// Every stretch of a message takes the hash h to factor * h + term, and such maps compose. A lane hashes 32 blocks, a
// warp one chunk after another, and a last kernel composes the warps' maps. The host adds the length and encrypts.
#include "../cpu/mac611_noekeon.hpp"
#include "common.cuh"

constexpr u64 P = (1ull << 61) - 1;
constexpr u32 BLOCK_BYTES = 7, CHUNK_BLOCKS = 1024, CHUNK_BYTES = BLOCK_BYTES * CHUNK_BLOCKS;
constexpr u32 LANE_BLOCKS = CHUNK_BLOCKS / WARP, LANE_BYTES = CHUNK_BYTES / WARP;
constexpr u32 THREADS = 256;

// A congruent number below 2^61 + 8, since 2^61 = 1.
__device__ inline u64 fold(u64 x) { return (x & P) + (x >> 61); }

// For a below 2^63 and b folded. The product is below 2^124.1, so the sum of its two parts fits a word.
__device__ inline u64 multiply(u64 a, u64 b) {
    const u64 bottom = a * b, top = __umul64hi(a, b);
    return fold((bottom & P) + (bottom >> 61 | top << 3));
}

struct Map {
    u64 factor, term;  // folded

    __device__ Map then(Map next) const {
        return {multiply(factor, next.factor), fold(multiply(term, next.factor) + next.term)};
    }
};

// Lane 0 gets the composition of the lanes' maps, in their order.
__device__ inline Map compose_lanes(Map map) {
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2)
        map = map.then({__shfl_xor_sync(ALL_LANES, map.factor, distance), __shfl_xor_sync(ALL_LANES, map.term, distance)});
    return map;
}

// A lane's share of a whole chunk.
__device__ inline Map whole_share(const u8* share, u64 k) {
    u32 words[LANE_BYTES / 4 + 1] = {};
#pragma unroll
    for (u32 i = 0; i < LANE_BYTES / 16; i++) {
        const uint4 loaded = reinterpret_cast<const uint4*>(share)[i];
        words[4 * i] = loaded.x, words[4 * i + 1] = loaded.y, words[4 * i + 2] = loaded.z, words[4 * i + 3] = loaded.w;
    }
    Map map = {k, 0};
#pragma unroll
    for (u32 at = 0; at < LANE_BYTES; at += BLOCK_BYTES) {
        const u32 *word = words + at / 4, shift = 8 * (at % 4);
        const u32 top = __funnelshift_r(word[1], word[2], shift) & 0xFFFFFF;
        map.term = multiply(map.term + join(__funnelshift_r(word[0], word[1], shift), top), k);
    }
#pragma unroll
    for (u32 exponent = 1; exponent < LANE_BLOCKS; exponent *= 2) map.factor = multiply(map.factor, map.factor);
    return map;
}

// A lane's share, from byte `first` on, of a message's last chunk. It may be short or empty.
__device__ inline Map ragged_share(const u8* data, u64 first, u64 size, u64 k) {
    Map map = {1, 0};
    for (u64 at = first; at < first + LANE_BYTES && at < size; at += BLOCK_BYTES) {
        u64 block = 0;
        for (u32 i = 0; i < BLOCK_BYTES && at + i < size; i++) block |= u64(data[at + i]) << 8 * i;
        map = {multiply(map.factor, k), multiply(map.term + block, k)};
    }
    return map;
}

// Each warp takes a run of consecutive chunks, and leaves its map in `maps`.
extern "C" __global__ void __launch_bounds__(THREADS)
    mac611_runs(u64 key_low, u64 key_high, const u8* __restrict__ data, u64 size, u64 first_chunk, Map* maps) {
    const noekeon::Block key = noekeon::from_le_words(key_low, key_high);
    const u64 chunks = (size + CHUNK_BYTES - 1) / CHUNK_BYTES, warp = thread_id() / WARP, warps = thread_count() / WARP;
    const u64 begin = chunks * warp / warps, end = chunks * (warp + 1) / warps;
    Map run = {1, 0};
    u64 subkeys = 0;  // of the next 32 chunks, one in each lane
    for (u64 chunk = begin; chunk < end; chunk++) {
        const u32 place = (chunk - begin) % WARP;
        if (place == 0) subkeys = fold(noekeon::encrypt_le(key, 0, first_chunk + chunk + lane_id()));
        const u64 k = __shfl_sync(ALL_LANES, subkeys, place), first = chunk * CHUNK_BYTES + lane_id() * LANE_BYTES;
        const bool whole = (chunk + 1) * CHUNK_BYTES <= size;
        run = run.then(compose_lanes(whole ? whole_share(data + first, k) : ragged_share(data, first, size, k)));
    }
    if (lane_id() == 0) maps[warp] = run;
}

// One block applies `count` maps, in their order, to the hash.
extern "C" __global__ void __launch_bounds__(THREADS) mac611_apply(const Map* maps, u32 count, u64* hash) {
    __shared__ Map by_warp[THREADS / WARP];
    Map map = {1, 0};
    for (u32 i = count * threadIdx.x / THREADS; i < count * (threadIdx.x + 1) / THREADS; i++) map = map.then(maps[i]);
    map = compose_lanes(map);
    if (lane_id() == 0) by_warp[threadIdx.x / WARP] = map;
    __syncthreads();
    if (threadIdx.x != 0) return;
    map = {0, *hash};
    for (const Map& next : by_warp) map = map.then(next);
    *hash = map.term;
}
