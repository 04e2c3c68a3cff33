// Counts pairs of ESSENCE's keystream words that differ in one byte only. docs/essence.md describes the attack.
//
// A petabyte cannot be stored, so each kernel plays both sides. `scan` is the victim: it has the key, and makes the
// keystream. What it hands the words to is the attacker, and sees nothing else. The attacker wants only the words whose
// first byte is 0, so the victim finishes a word only if it starts so.
#include "essence.cuh"

// The part of the keystream that a launch makes: each thread takes `steps` steps from its own state.
struct Stretch {
    const u8* sbox;
    const u8* pboxes;  // the 16 that the listing uses
    const Xoroshiro* states;
    u64 steps;  // a multiple of RUN
};

namespace {

constexpr u32 THREADS = 256;
constexpr u32 RUN = 8;  // steps that are unrolled

// Calls `use` on each keystream word whose first byte is 0. One word in 256 is, so a warp queues them until it has 32.
template <class Use>
__device__ void scan(const Stretch& stretch, Use use) {
    __shared__ u8 sbox[256];
    __shared__ u32 partners[16][WARP];
    __shared__ u64 queues[THREADS / WARP][2 * WARP];
    sbox[threadIdx.x] = stretch.sbox[threadIdx.x];
    for (u32 i = threadIdx.x; i < 16 * WARP; i += THREADS) partners[i / WARP][i % WARP] = stretch.pboxes[i];
    __syncthreads();

    const u32 lane = lane_id();
    u64* const queue = queues[threadIdx.x / WARP];
    u32 queued = 0;
    const auto finish = [&](u64 mixed) {
        u64 word = 0;
#pragma unroll
        for (u32 shift = 0; shift < 64; shift += 8) word |= u64(sbox[mixed >> shift & 255]) << shift;
        use(word);
    };

    Xoroshiro state = stretch.states[thread_id()];
    for (u32 runs = stretch.steps / RUN; runs; runs--) {
#pragma unroll
        for (u32 i = 0; i < RUN; i++) {
            const u64 r = state.result();
            const u32 a = partners[state.x % 16][lane], b = partners[state.y % 16][lane];
            state.step();
            const u32 others = __shfl_sync(ALL_LANES, low(r), a) ^ __shfl_sync(ALL_LANES, low(r), b);
            const u32 own = low(r >> 2 ^ r >> 14 ^ (r ^ r >> 15 ^ r >> 27) >> 12);  // r ^ xorshift64(r), in 8 bits
            const bool wanted = sbox[(own ^ others) & 255] == 0;
            const u32 takers = __ballot_sync(ALL_LANES, wanted);
            if (!takers) continue;

            const u32 upper = __shfl_sync(ALL_LANES, high(r), a) ^ __shfl_sync(ALL_LANES, high(r), b);
            if (wanted) queue[queued + __popc(takers & ((1u << lane) - 1))] = r ^ xorshift64(r) ^ join(others, upper);
            queued += __popc(takers);
            if (queued >= WARP) {
                queued -= WARP;
                __syncwarp();
                finish(queue[queued + lane]);
                __syncwarp();
            }
        }
    }
    __syncwarp();
    if (lane < queued) finish(queue[lane]);
}

// The attacker's store of words. Bytes 1 to 4 choose a bucket, as far as they are needed. An entry holds bytes 5 to 7,
// then the rest of bytes 1 to 4, and a top bit of 1. An empty slot is 0.
constexpr u32 SLOTS = 8;

struct alignas(32) Bucket {
    u32 slots[SLOTS];
};

// A full bucket keeps its greatest entries, so the store does not depend on the order of the threads. Entries are
// stored times an odd number, so that this favours no value of a byte.
constexpr u32 SCRAMBLE = 0x9E3779B1, UNSCRAMBLE = 0x0E8B2F51;
static_assert(SCRAMBLE * UNSCRAMBLE == 1);

// `bits` is from 25 to 31, and the store has 2^bits buckets.
__device__ u32 bucket_of(u64 word, u32 bits) { return u32(word >> 8) & ((1u << bits) - 1); }
__device__ u32 entry_of(u64 word, u32 bits) { return u32(word >> 40) | u32(word >> 8) >> bits << 24 | 1u << 31; }

}  // namespace

extern "C" __global__ void __launch_bounds__(THREADS, 8) store_words(Stretch stretch, Bucket* store, u32 bits) {
    scan(stretch, [=](u64 word) {
        u32* const slots = store[bucket_of(word, bits)].slots;
        u32 entry = entry_of(word, bits) * SCRAMBLE;
#pragma unroll 1
        for (u32 slot = 0; slot < SLOTS && entry; slot++) entry = min(entry, atomicMax(slots + slot, entry));
    });
}

// Adds 1 to counts[i][a][b] for each stored word that differs from a new word at most in byte 5 + i, where the new
// word has a and the stored one b.
extern "C" __global__ void __launch_bounds__(THREADS, 8)
    count_pairs(Stretch stretch, const Bucket* store, u32 bits, u32* counts) {
    scan(stretch, [=](u64 word) {
        const u32* const slots = store[bucket_of(word, bits)].slots;
        const u32 entry = entry_of(word, bits);
#pragma unroll 1
        for (u32 slot = 0; slot < SLOTS; slot++) {
            const u32 stored = __ldg(slots + slot) * UNSCRAMBLE;
#pragma unroll
            for (u32 i = 0; i < 3; i++)
                if (((entry ^ stored) & ~(255u << 8 * i)) == 0)
                    atomicAdd(counts + (i << 16 | (entry >> 8 * i & 255) << 8 | (stored >> 8 * i & 255)), 1);
        }
    });
}

// Lists, in any order, the words that are 0 under `mask`, which covers the first byte. `found` counts beyond `room`.
extern "C" __global__ void __launch_bounds__(THREADS, 8)
    list_words(Stretch stretch, u64 mask, u64* words, u64 room, u64* found) {
    scan(stretch, [=](u64 word) {
        if (word & mask) return;
        if (const u64 place = atomicAdd(found, 1ull); place < room) words[place] = word;
    });
}
