// The baseline for essence.cu, arranged like the paper's Algorithm 3: a thread for each lane that takes all its steps,
// tables in global memory, and partners through shared memory. The barriers marked "added" are missing there.
// It needs some 2^17 lanes to fill a GPU.
#include "essence.cuh"

constexpr u32 THREADS = 512;

extern "C" __global__ void __launch_bounds__(THREADS)
    essence_plain(const EssenceKey* __restrict__ key, Window window, const u8* source, u8* target, u32 lanes) {
    __shared__ u64 results[THREADS];
    const u32 tile = thread_id() / WARP, offset = lane_id(), base = threadIdx.x - offset;
    if (tile >= window.groups) return;

    Xoroshiro state = enter(*key, lanes, window, tile);
    for (u64 at = 8 * thread_id(); at - 8 * offset < window.size; at += 8 * u64(lanes)) {
        const u32 a = base + key->pboxes[0][state.x % 16][offset], b = base + key->pboxes[1][state.y % 16][offset];
        const u64 r = results[threadIdx.x] = state.result();
        state.step();
        __syncwarp();  // added
        const u64 mixed = r ^ xorshift64(r) ^ results[a] ^ results[b];
        __syncwarp();  // added

        u64 word = 0;
#pragma unroll
        for (u32 shift = 0; shift < 64; shift += 8) word |= u64(key->sbox[mixed >> shift & 255]) << shift;
        xor_clipped(source, target, at, window.size, word);
    }
}
