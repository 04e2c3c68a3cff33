// What all kernels share: integer types, and loads and stores that respect a message's ragged end.
#pragma once

using u8 = unsigned char;
using u32 = unsigned int;
using u64 = unsigned long long;

constexpr u32 WARP = 32;
constexpr u32 ALL_LANES = 0xFFFFFFFF;

__device__ inline u32 lane_id() { return threadIdx.x % WARP; }
__device__ inline u64 thread_id() { return u64(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline u64 thread_count() { return u64(gridDim.x) * blockDim.x; }

__device__ inline u32 low(u64 x) { return u32(x); }
__device__ inline u32 high(u64 x) { return u32(x >> 32); }
__device__ inline u64 join(u32 low, u32 high) { return u64(high) << 32 | low; }

// Rotates left by n mod 64: two funnel shifts, and an exchange of halves that costs nothing if n is a constant.
__device__ inline u64 rotl64(u64 x, u32 n) {
    const u32 a = n & 32 ? high(x) : low(x), b = n & 32 ? low(x) : high(x);
    return join(__funnelshift_l(b, a, n), __funnelshift_l(a, b, n));
}

__device__ inline uint4 operator^(uint4 a, uint4 b) { return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w}; }

// The T at byte `at` of `data`, where it must be aligned. Bytes from `size` on are not touched, and read as zero.
template <class T>
__device__ inline T load_padded(const u8* data, u64 at, u64 size) {
    if (at + sizeof(T) <= size) return *reinterpret_cast<const T*>(data + at);
    u32 words[sizeof(T) / 4] = {};
#pragma unroll
    for (u32 i = 0; i < sizeof(T); i++)
        if (at + i < size) words[i / 4] |= u32(data[at + i]) << 8 * (i % 4);
    T value;
    memcpy(&value, words, sizeof(T));
    return value;
}

// Stores a T at byte `at` of `data`, where it must be aligned. Bytes from `size` on are not touched.
template <class T>
__device__ inline void store_clipped(u8* data, u64 at, u64 size, T value) {
    if (at + sizeof(T) <= size) {
        *reinterpret_cast<T*>(data + at) = value;
        return;
    }
    u32 words[sizeof(T) / 4];
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (u32 i = 0; i < sizeof(T); i++)
        if (at + i < size) data[at + i] = u8(words[i / 4] >> 8 * (i % 4));
}

// Stores keystream like `store_clipped`, XORed with the same bytes of `source` if there is one.
template <class T>
__device__ inline void xor_clipped(const u8* source, u8* target, u64 at, u64 size, T keystream) {
    store_clipped(target, at, size, source ? keystream ^ load_padded<T>(source, at, size) : keystream);
}

// The XOR over the lanes whose numbers differ only in the bits FROM, 2 FROM, ... below TO. All lanes must take part.
template <u32 FROM = 1, u32 TO = WARP, class T>
__device__ inline T warp_xor(T x) {
#pragma unroll
    for (u32 distance = FROM; distance < TO; distance *= 2) x ^= __shfl_xor_sync(ALL_LANES, x, distance);
    return x;
}
