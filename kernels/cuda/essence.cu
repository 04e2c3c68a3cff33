// ESSENCE, tuned: the counterpart of reference/essence.py. An object of study: it must not protect data.
//
// Lanes only mix within their group of 32, which is a warp. The steps are cut into segments, and a warp jumps ahead to
// its own, so that even a few lanes fill the GPU.
#include "batch.cuh"
#include "essence.cuh"
#include "sbox.cuh"

namespace {

constexpr u32 RUN = 4;      // steps whose loads are in flight together: fewer starve the DRAM, more crowd it
constexpr u32 RADIX = 256;  // of a segment's number: each digit takes one jump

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

// A jump by table, for a tenth of the work of `leap`. The jump is linear, so it is the XOR of its results for the
// state's 32 hexadecimal digits.
struct JumpTable {
    Xoroshiro of_digit[32][16];

    __device__ Xoroshiro operator()(Xoroshiro state) const {
        Xoroshiro sum = {0, 0};
#pragma unroll
        for (u32 place = 0; place < 32; place++) {
            const u32 digit = (place < 16 ? state.x : state.y) >> place % 16 * 4 & 15;
            const ulonglong2 term = __ldg(reinterpret_cast<const ulonglong2*>(&of_digit[place][digit]));
            sum.x ^= term.x, sum.y ^= term.y;
        }
        return sum;
    }
};

// A warp's tiles at bytes `tile`, `tile + stride` and so on: `steps` of them, or as many as start before `size`.
template <bool ENCRYPT>
__device__ void generate(Xoroshiro state, const u8* source, u8* target, u64 tile, u32 stride, u32 steps, u64 size) {
    const u32 in_tile = 8 * lane_id();
    const u64 end = min(tile + u64(steps) * stride, size);
    for (u32 runs = steps / RUN; runs; runs--) {
        if (tile + u64(RUN - 1) * stride + TILE_BYTES <= end) {
            u64 plain[RUN], words[RUN];
#pragma unroll
            for (u32 i = 0; i < RUN; i++)
                plain[i] = ENCRYPT ? __ldg(reinterpret_cast<const u64*>(source + tile + (in_tile + i * stride))) : 0;
#pragma unroll
            for (u32 i = 0; i < RUN; i++) words[i] = next_word(state);
#pragma unroll
            for (u32 i = 0; i < RUN; i++)
                *reinterpret_cast<u64*>(target + tile + (in_tile + i * stride)) = plain[i] ^ words[i];
            tile += u64(RUN) * stride;
        }
        // Warps that keep in step ask for neighbouring memory at the same time, which DRAM serves faster.
        if (ENCRYPT) __syncthreads();
    }
    for (; tile < end; tile += stride) xor_clipped(source, target, tile + in_tile, size, next_word(state));
}

}  // namespace

// Launch with a thread block for each jump, of a thread for each entry.
extern "C" __global__ void essence_jump_tables(const Jump* jumps, JumpTable* tables) {
    const u32 place = threadIdx.x / 16, digit = threadIdx.x % 16;
    const u64 word = u64(digit) << place % 16 * 4;
    Xoroshiro state = {place < 16 ? word : 0, place < 16 ? 0 : word};
    state.leap(jumps[blockIdx.x]);
    tables[blockIdx.x].of_digit[place][digit] = state;
}

// A window of each key's stream, XORed with `source` if there is one. `jumps` lead over 1, 2, ..., RADIX segments, and
// then over 2 RADIX, 3 RADIX and so on. Launch with a warp for each group and segment, and 256 * ROW_BYTES of shared
// memory.
extern "C" __global__ void __launch_bounds__(1024, 1)
    essence(Batch batch, Window window, const JumpTable* jumps, const u8* source, u8* target, u64 target_pitch,
            u32 segment_steps) {
    const EssenceKey& key = batch.key<EssenceKey>();
    load_tables(key);
    const u32 warp = uniform(batch.thread() / WARP);
    const u32 segment = warp / window.groups, group = warp % window.groups, stride = 8 * batch.seed_count;
    const u64 tile = u64(segment) * segment_steps * stride + group * TILE_BYTES;

    Xoroshiro state = {0, 0};
    if (tile < window.size) {  // the others only keep the barriers company
        state = enter(key, batch.seed_count, window, group);
        if (segment % RADIX) state = jumps[segment % RADIX - 1](state);
        if (segment / RADIX) state = jumps[segment / RADIX + RADIX - 2](state);
    }
    target += batch.item() * target_pitch;
    if (source)
        generate<true>(state, source, target, tile, stride, segment_steps, window.size);
    else
        generate<false>(state, source, target, tile, stride, segment_steps, window.size);
}
