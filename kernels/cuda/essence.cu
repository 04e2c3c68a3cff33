// ESSENCE, tuned: the counterpart of reference/essence.py. An object of study: it must not protect data.
//
// Lanes only mix within their group of 32, which is a warp. The steps are cut into segments, and a warp jumps ahead to
// its own, so that even a few lanes fill the GPU.
#include "batch.cuh"
#include "essence.cuh"
#include "sbox.cuh"

#ifndef RUN
#define RUN 8
#endif
#ifndef PER_SM
#define PER_SM 1
#endif
#ifndef LOAD
#define LOAD __ldg
#endif
#ifndef STORE
#define STORE(p, v) *(p) = v
#endif

namespace {

// Tables 0 and 1 are the S-box. Tables 2 and 3 give this lane's partners from the low bytes of x and y.
__device__ void load_tables(const EssenceKey& key) {
    fill_tables([&](u32 row, u32 lane) {
        return key.sbox[row] * 0x0101u | key.pboxes[0][row % 16][lane] << 16 | key.pboxes[1][row % 16][lane] << 24;
    });
}

__device__ u64 next_word(Xoroshiro& state) {
    const u64 r = state.result();
    const u32 a = look_up<2, 0>(low(state.x)), b = look_up<3, 0>(low(state.y));
    state.step();
    return sub(r ^ xorshift64(r) ^ __shfl_sync(ALL_LANES, r, a) ^ __shfl_sync(ALL_LANES, r, b));
}

// A warp's tiles at bytes `tile`, `tile + stride` and so on, up to `end`.
template <bool ENCRYPT>
__device__ void generate(Xoroshiro state, const u8* source, u8* target, u64 tile, u32 stride, u64 end) {
    const u32 in_tile = 8 * lane_id();
    // RUN loads are in flight while their keystream is computed.
    for (; tile + u64(RUN - 1) * stride + TILE_BYTES <= end; tile += u64(RUN) * stride) {
        u64 plain[RUN], words[RUN];
#pragma unroll
        for (u32 i = 0; i < RUN; i++) plain[i] = ENCRYPT ? LOAD(reinterpret_cast<const u64*>(source + tile + (in_tile + i * stride))) : 0;
#pragma unroll
        for (u32 i = 0; i < RUN; i++) words[i] = next_word(state);
#ifdef SYNC_STORE
        __syncthreads();
#endif
#pragma unroll
        for (u32 i = 0; i < RUN; i++) STORE(reinterpret_cast<u64*>(target + tile + (in_tile + i * stride)), plain[i] ^ words[i]);
#ifdef SYNC
        __syncthreads();
#endif
    }
    for (; tile < end; tile += stride) xor_clipped(source, target, tile + in_tile, end, next_word(state));
}

}  // namespace

// A window of each key's stream, XORed with `source` if there is one. `jumps[i]` leads from the window's first step to
// segment i. Launch with a warp for each group and segment, and 256 * ROW_BYTES of shared memory.
extern "C" __global__ void __launch_bounds__(1024, PER_SM) essence(Batch batch, Window window, const Jump* jumps,
                                                           u64 segment_steps, const u8* source, u8* target,
                                                           u64 target_pitch) {
    const EssenceKey& key = batch.key<EssenceKey>();
    load_tables(key);
    const u32 warp = __shfl_sync(ALL_LANES, u32(batch.thread() / WARP), 0);
    const u32 segment = warp / window.groups, tile = warp % window.groups;
    const u32 stride = 8 * batch.seed_count;
    const u64 start = segment * segment_steps * stride;
    if (start + tile * u64(TILE_BYTES) >= window.size) return;

    Xoroshiro state = enter(key, batch.seed_count, window, tile);
    if (segment) state.leap(jumps[segment]);
    const u64 at = start + tile * u64(TILE_BYTES);
    const u64 end = min(start + segment_steps * stride, window.size);
    target += batch.item() * target_pitch;
    if (source)
        generate<true>(state, source, target, at, stride, end);
    else
        generate<false>(state, source, target, at, stride, end);
}
