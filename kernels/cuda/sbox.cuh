// Byte substitution without bank conflicts, for DKEMA and ESSENCE.
//
// Dynamic shared memory holds a 256-byte row for each input byte, and in each row a 4-byte entry for each lane. So a
// lane only ever reads its own bank, and one byte-permute instruction makes an address. An entry's four bytes are four
// tables. The second half of each row is spare.
#pragma once
#include "common.cuh"

constexpr u32 ROW_BYTES = 256;

extern __shared__ uint4 table_rows[];

// Sets each entry to `entry(row, lane)`, and waits for the whole block.
template <class Entry>
__device__ inline void fill_tables(Entry entry) {
    constexpr u32 STORES = WARP / 4;  // for a row
    for (u32 i = threadIdx.x; i < 256 * STORES; i += blockDim.x) {
        const u32 row = i / STORES, lane = i % STORES * 4;
        table_rows[row * (ROW_BYTES / sizeof(uint4)) + i % STORES] = {
            entry(row, lane), entry(row, lane + 1), entry(row, lane + 2), entry(row, lane + 3)};
    }
    __syncthreads();
}

// The 16 spare words of a row.
__device__ inline u64* spare_words(u32 row) { return reinterpret_cast<u64*>(table_rows) + row * (ROW_BYTES / 8) + 16; }

// Table number TABLE at byte number BYTE of x.
template <u32 TABLE, u32 BYTE>
__device__ inline u32 look_up(u32 x) {
    const u32 address = __byte_perm(x, 4 * lane_id(), 0x5504 | BYTE << 4);  // 256 * byte + 4 * lane
    return reinterpret_cast<const u8*>(table_rows)[address + TABLE];
}

// 256 * upper + lower. As a multiplication it can run beside the logic unit, which is the bottleneck.
__device__ inline u32 append_byte(u32 upper, u32 lower) {
    u32 result;
    asm("mad.lo.u32 %0, %1, 256, %2;" : "=r"(result) : "r"(upper), "r"(lower));
    return result;
}

// `sub` of the reference: the even bytes of x through table 0, and the odd ones through table 1.
__device__ inline u64 sub(u64 x) {
    const auto half = [](u32 h) {
        const u32 upper = append_byte(look_up<1, 3>(h), look_up<0, 2>(h));
        return append_byte(append_byte(upper, look_up<1, 1>(h)), look_up<0, 0>(h));
    };
    return join(half(low(x)), half(high(x)));
}
