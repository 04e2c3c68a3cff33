// ChaCha20 (RFC 8439, section 2.3), a thread for each 64-byte block. The reference is OpenSSL.
#include "common.cuh"

constexpr u32 THREADS = 512;
constexpr u32 PARTS = 4;  // of 16 bytes, in a block
constexpr u32 TILE = THREADS * PARTS * sizeof(uint4);  // the bytes of a thread block

struct State {
    u32 word[16];
};

__device__ inline void quarter_round(u32& a, u32& b, u32& c, u32& d) {
    const auto rotl = [](u32 x, u32 n) { return __funnelshift_l(x, x, n); };
    a += b, d = rotl(d ^ a, 16);
    c += d, b = rotl(b ^ c, 12);
    a += b, d = rotl(d ^ a, 8);
    c += d, b = rotl(b ^ c, 7);
}

// The block `ahead` places after that of `input`. Words 12 and 13 count as one number; with a 12-byte nonce, the host
// refuses what would carry into word 13.
__device__ inline State chacha20_block(State input, u64 ahead) {
    const u64 counter = join(input.word[12], input.word[13]) + ahead;
    input.word[12] = low(counter), input.word[13] = high(counter);
    State state = input;
    u32* x = state.word;
#pragma unroll
    for (u32 round = 0; round < 20; round++) {
        const u32 slant = round % 2;  // columns, then diagonals
#pragma unroll
        for (u32 i = 0; i < 4; i++)
            quarter_round(x[i], x[4 + (i + slant) % 4], x[8 + (i + 2 * slant) % 4], x[12 + (i + 3 * slant) % 4]);
    }
#pragma unroll
    for (u32 i = 0; i < 16; i++) x[i] += input.word[i];
    return state;
}

// A warp's blocks pass through shared memory, so that neighbouring lanes load and store neighbouring bytes. Both the 8
// lanes that write together, 4 parts apart, and the 8 that read together find different banks under this shuffle.
__device__ inline u32 place(u32 part) { return part ^ part / 8 % PARTS; }

// WHOLE: the tile lies within the data, so that nothing needs checking.
template <bool WHOLE>
__device__ inline void encrypt_tile(const u8* source, u8* target, u64 size, const State& input, uint4* parts) {
    const u32 own = threadIdx.x / WARP * WARP * PARTS + lane_id();  // the first part that this thread loads and stores
    const auto at = [&](u32 i) { return u64(blockIdx.x) * TILE + (own + u64(WARP) * i) * sizeof(uint4); };
    uint4 data[PARTS] = {};
    if (source) {
#pragma unroll
        for (u32 i = 0; i < PARTS; i++)
            data[i] = WHOLE ? *reinterpret_cast<const uint4*>(source + at(i)) : load_padded<uint4>(source, at(i), size);
    }
    const State block = chacha20_block(input, thread_id());
#pragma unroll
    for (u32 i = 0; i < PARTS; i++) {
        const u32* x = block.word + 4 * i;
        parts[place(PARTS * threadIdx.x) ^ i] = {x[0], x[1], x[2], x[3]};
    }
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < PARTS; i++) {
        const uint4 result = data[i] ^ parts[place(own) + WARP * i];
        if (WHOLE) *reinterpret_cast<uint4*>(target + at(i)) = result;
        else store_clipped(target, at(i), size, result);
    }
}

__device__ inline void encrypt(const u8* source, u8* target, u64 size, const State& input) {
    __shared__ uint4 parts[THREADS * PARTS];
    if ((blockIdx.x + u64(1)) * TILE <= size) encrypt_tile<true>(source, target, size, input, parts);
    else encrypt_tile<false>(source, target, size, input, parts);
}

extern "C" __global__ void __launch_bounds__(THREADS) chacha20(const u8* source, u8* target, u64 size, State input) {
    encrypt(source, target, size, input);
}

// Row y of the grid makes the keystream of input y.
extern "C" __global__ void __launch_bounds__(THREADS)
    chacha20_many(const State* inputs, u8* target, u64 pitch, u64 size) {
    encrypt(nullptr, target + blockIdx.y * pitch, size, inputs[blockIdx.y]);
}
