// DKEMA, tuned: the counterpart of reference/dkema.py. An object of study: it must not protect data.
//
// A thread takes OWN neighbouring words at a time, and strides by a multiple of 256 words. So its rotations never
// change, and nor do its seeds if their number divides the stride. Neighbouring lanes share a longer block.
#include "batch.cuh"
#include "deliver.cuh"
#include "dkema.cuh"
#include "sbox.cuh"

namespace {

enum Reading { EQUATIONS, LISTING };

__device__ void load_sboxes(const DkemaKey& key) {
    fill_tables([&](u32 row, u32) { return u32(key.s1[row]) | u32(key.s2[row]) << 8; });
}

// One thread's part of the compression function CF, at a word counter that moves on by a fixed stride.
template <Reading READING, u32 WORDS, u32 OWN>
class Compressor {
   public:
    static constexpr u32 SHARERS = WORDS / OWN;

    __device__ Compressor(const DkemaKey& key, u32 seed_count, u64 counter, u32 stride)
        : seeds(key.seeds()), seed_count(seed_count), index(counter % seed_count), drift(stride % seed_count),
          counter(counter), stride(stride) {
        load_seeds();
#pragma unroll
        for (u32 j = 0; j < OWN; j++)
            rotation[j] = READING == LISTING ? key.s1[(counter + j) % 256] : low(counter) + j;
    }

    __device__ bool seeds_change() const { return drift != 0; }

    __device__ void advance(bool seeds_change) {
        counter += stride;
        if (!seeds_change) return;
        index += index + drift < seed_count ? drift : drift - seed_count;
        load_seeds();
    }

    // RF(x, counter + j) is finish(round(keyed(x, j), j)). The counter is a multiple of OWN, so j carries nothing.
    __device__ u64 keyed(u64 x, u32 j) const { return x ^ seed[j] ^ join(low(counter) + j, high(counter)); }
    __device__ u64 round(u64 x, u32 j) const { return scramble(sub(rotl64(x, rotation[j]))); }

    // The block's t before `finish`, from its words before `finish`. Only the first of the sharers gets the right one.
    __device__ u64 diffusion(const u64 (&w)[OWN]) const {
        const u64 all = finish(block_xor(w));
        return READING == LISTING ? scramble(sub(all)) : round(keyed(all, 0), 0);
    }

    __device__ static u64 from_first_sharer(u64 x) { return SHARERS == 1 ? x : __shfl_sync(ALL_LANES, x, 0, SHARERS); }

    __device__ static u64 block_xor(const u64 (&w)[OWN]) {
        u64 all = 0;
#pragma unroll
        for (u32 j = 0; j < OWN; j++) all ^= w[j];
        return warp_xor<1, SHARERS>(all);
    }

    // The whole of CF, in place.
    __device__ void compress(u64 (&w)[OWN]) const {
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] = round(keyed(w[j], j), j);
        const u64 t = from_first_sharer(diffusion(w));
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] = finish(w[j] ^ t);
    }

   private:
    __device__ void load_seeds() {
#pragma unroll
        for (u32 j = 0; j < OWN; j++) seed[j] = __ldg(seeds + index + j);
    }

    const u64* seeds;
    u32 seed_count, index, drift;
    u64 counter;
    u32 stride;
    u64 seed[OWN];
    u32 rotation[OWN];
};

template <u32 OWN>
__device__ void load_words(const u8* data, u64 (&words)[OWN]) {
#pragma unroll
    for (u32 j = 0; j < OWN; j += 2) {
        const ulonglong2 pair = __ldg(reinterpret_cast<const ulonglong2*>(data + 8 * j));
        words[j] = pair.x, words[j + 1] = pair.y;
    }
}

// A thread's share of Sum. Its thread block takes the tiles at bytes `tile`, `tile + stride` and so on.
template <bool SEEDS_CHANGE, Reading READING, u32 WORDS, u32 OWN>
__device__ void sum_blocks(Compressor<READING, WORDS, OWN> cf, const u8* data, u64 tile, u32 stride, u64 size,
                           u64 (&sum)[OWN]) {
    u64 next[OWN], w[OWN], sum_of_t = 0;
    const auto absorb = [&](bool present) {
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] = cf.round(w[j], j);
        const u64 t = cf.diffusion(w);
        if (!present) return;
#pragma unroll
        for (u32 j = 0; j < OWN; j++) sum[j] ^= w[j];
        sum_of_t ^= t;
    };

    // Whole tiles first, each load issued a turn ahead of its use.
    const u32 in_tile = threadIdx.x * 8 * OWN;
    const u64 whole = size - size % (blockDim.x * 8 * OWN);
    const u32 turns = uniform(tile < whole ? (whole - tile + stride - 1) / stride : 0);
    const u8* mine = data + tile + in_tile;
    if (turns) load_words(mine, next);
#pragma unroll 1
    for (u32 left = turns; left; left--) {
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] = cf.keyed(next[j], j);
        mine += stride;
        if (left > 1) load_words(mine, next);
        absorb(true);
        cf.advance(SEEDS_CHANGE);
    }
    tile += u64(turns) * stride;
    if (tile < size) {
        const u64 at = tile + in_tile;
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] = cf.keyed(load_padded<u64>(data, at + 8 * j, size), j);
        absorb(at - at % (8 * WORDS) < size);
    }
    sum_of_t = cf.from_first_sharer(sum_of_t);
#pragma unroll
    for (u32 j = 0; j < OWN; j++) sum[j] = finish(sum[j] ^ sum_of_t);
}

// XORs all the threads' shares into `total`. Afterwards only the first warp is needed.
template <u32 WORDS, u32 OWN>
__device__ void add_up(const u64 (&sum)[OWN], u64* total) {
#pragma unroll
    for (u32 j = 0; j < OWN; j++) {
        const u64 word = warp_xor<WORDS / OWN>(sum[j]);
        if (lane_id() < WORDS / OWN) spare_words(threadIdx.x / WARP)[lane_id() * OWN + j] = word;
    }
    __syncthreads();
    if (threadIdx.x >= WORDS) return;
    u64 word = 0;
    for (u32 warp = 0; warp < blockDim.x / WARP; warp++) word ^= spare_words(warp)[threadIdx.x];
    atomicXor(total + threadIdx.x, word);
}

// Whether this warp's thread block is the last of `count` to get here; if so, it sees what they all have added.
__device__ bool arrives_last(u64* arrivals, u32 count) {
    __threadfence();
    __syncwarp();
    const u64 earlier = lane_id() == 0 ? atomicAdd(arrivals, 1) : 0;
    const bool last = __shfl_sync(ALL_LANES, earlier, 0) == count - 1;
    __threadfence();
    return last;
}

// One warp replaces Sum by the tag. `counter` is the number of words in the padded message.
template <Reading READING, u32 WORDS, u32 OWN>
__device__ void seal(const DkemaKey& key, u32 seed_count, u64 counter, u64* total) {
    const u32 first = lane_id() * OWN % WORDS;
    const Compressor<READING, WORDS, OWN> cf(key, seed_count, counter + first, 0);
    u64 w[OWN];
#pragma unroll
    for (u32 j = 0; j < OWN; j++) w[j] = __ldcg(total + first + j);
    if (READING == LISTING) {
        const u64 t = finish(scramble(sub(cf.block_xor(w))));
#pragma unroll
        for (u32 j = 0; j < OWN; j++) w[j] ^= t;
    } else {
        cf.compress(w);
    }
    __syncwarp();
#pragma unroll
    for (u32 j = 0; j < OWN; j++)
        if (lane_id() < cf.SHARERS) total[first + j] = w[j];
}

// Absorbs `size` bytes that stand at `position` of a message; or, given `spans`, the messages at (offset, size) of
// `data`. A message's state is Sum and then a count of arrivals, all zero at first. If `last`, Sum becomes the tag,
// and goes to the mailbox if there is one.
template <Reading READING, u32 WORDS, bool SEEDS_CHANGE>
__device__ void tag(Batch batch, const u8* data, u64 size, const ulonglong2* spans, u64 position, u64* states,
                    Mailbox* mailbox, u32 last) {
    constexpr u32 OWN = WORDS < 4 ? WORDS : 4;
    if (spans) data += spans[batch.item()].x, size = spans[batch.item()].y;
    const DkemaKey& key = batch.key<DkemaKey>();
    const u32 seed_count = READING == LISTING ? LISTING_SEEDS : batch.seed_count;
    const u32 word = batch.thread() * OWN, stride = batch.threads() * OWN;
    const Compressor<READING, WORDS, OWN> cf(key, seed_count, position / 8 + word, stride);
    load_sboxes(key);

    const u64 tile = batch.first_thread() * 8 * OWN;
    u64 sum[OWN] = {};
    sum_blocks<SEEDS_CHANGE>(cf, data, tile, 8 * stride, size, sum);

    u64* state = states + u64(batch.item()) * (WORDS + 1);
    add_up<WORDS>(sum, state);
    if (!last || threadIdx.x >= WARP || !arrives_last(state + WORDS, batch.blocks_each)) return;
    seal<READING, WORDS, OWN>(key, seed_count, (position + size + 8 * WORDS - 1) / (8 * WORDS) * WORDS, state);
    if (mailbox) deliver_state(reinterpret_cast<u32*>(state), 2 * (WORDS + 1), mailbox);
}

// `size` bytes of each key's stream from `position` on, XORed with `source` if there is one. Two words to a thread
// make a warp's stores contiguous.
template <u32 WORDS>
__device__ void stream(Batch batch, const u8* source, u8* target, u64 target_pitch, u64 size, u64 position) {
    const DkemaKey& key = batch.key<DkemaKey>();
    Compressor<EQUATIONS, WORDS, 2> cf(key, batch.seed_count, position / 8 + 2 * batch.thread(), 2 * batch.threads());
    load_sboxes(key);
    target += batch.item() * target_pitch;
    const u32 in_tile = 16 * threadIdx.x;
    const u64 stride = 16 * batch.threads(), whole = size - size % (16 * blockDim.x);
    u64 tile = 16 * batch.first_thread(), next[2] = {};
    if (source && tile < whole) load_words(source + tile + in_tile, next);
    for (; tile < whole; tile += stride, cf.advance(cf.seeds_change())) {
        const ulonglong2 plain = {next[0], next[1]};
        if (source && tile + stride < whole) load_words(source + tile + stride + in_tile, next);
        u64 w[2] = {};
        cf.compress(w);
        *reinterpret_cast<ulonglong2*>(target + tile + in_tile) = {plain.x ^ w[0], plain.y ^ w[1]};
    }
    if (tile >= size) return;
    u64 w[2] = {};
    cf.compress(w);
#pragma unroll
    for (u32 j = 0; j < 2; j++) xor_clipped(source, target, tile + in_tile + 8 * j, size, w[j]);
}

}  // namespace

// Launch with a multiple of 128 threads, and 256 * ROW_BYTES of shared memory.
#define TAG_KERNEL(NAME, ...)                                                                             \
    extern "C" __global__ void __launch_bounds__(1024, 1)                                                 \
        NAME(Batch batch, const u8* data, u64 size, const ulonglong2* spans, u64 position, u64* states,   \
             Mailbox* mailbox, u32 last) {                                                                \
        tag<__VA_ARGS__>(batch, data, size, spans, position, states, mailbox, last);                      \
    }

#define STREAM_KERNEL(NAME, WORDS)                                                                  \
    extern "C" __global__ void __launch_bounds__(1024, 1)                                           \
        NAME(Batch batch, const u8* source, u8* target, u64 target_pitch, u64 size, u64 position) { \
        stream<WORDS>(batch, source, target, target_pitch, size, position);                         \
    }

TAG_KERNEL(dkema_listing, LISTING, LISTING_WORDS, false)
TAG_KERNEL(dkema_tag_2, EQUATIONS, 2, false)
TAG_KERNEL(dkema_tag_4, EQUATIONS, 4, false)
TAG_KERNEL(dkema_tag_8, EQUATIONS, 8, false)
TAG_KERNEL(dkema_tag_16, EQUATIONS, 16, false)

// For a stride that is no multiple of the number of seeds.
TAG_KERNEL(dkema_tag_2_drifting, EQUATIONS, 2, true)
TAG_KERNEL(dkema_tag_4_drifting, EQUATIONS, 4, true)
TAG_KERNEL(dkema_tag_8_drifting, EQUATIONS, 8, true)
TAG_KERNEL(dkema_tag_16_drifting, EQUATIONS, 16, true)

STREAM_KERNEL(dkema_stream_2, 2)
STREAM_KERNEL(dkema_stream_4, 4)
STREAM_KERNEL(dkema_stream_8, 8)
STREAM_KERNEL(dkema_stream_16, 16)
