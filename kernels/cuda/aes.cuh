// AES rounds by table look-up (FIPS 197). The time they take is not guaranteed to be independent of key and data.
//
// A column is a little-endian word, with row 0 in its lowest byte. Table T_r gives what a byte in row r adds to its
// column: SubBytes, then MixColumns. Shared memory has a 256-byte row for each byte, which holds T_0 once for each
// lane and then T_1 likewise, so a lane only ever reads its own bank. T_2 and T_3 are these with their halves
// exchanged; leaving them out brings the tables down to the 64 KiB that sm_75 has.
#pragma once
#include "common.cuh"

enum Direction { FORWARD, INVERSE };

struct State {
    u32 column[4];
};

// From `round_keys` in backends/cuda/aes.py. All but the first and the last have the halves of each word exchanged.
struct RoundKeys {
    State of[15];
};

struct Tables {
    u32 t0[2][256];  // for each direction
};

constexpr u32 xtime(u32 a) { return a << 1 ^ (a >> 7) * 0x11B; }

constexpr u32 times(u32 a, u32 b) { return b ? (b & 1) * a ^ times(xtime(a), b >> 1) : 0; }

constexpr Tables make_tables() {
    u32 power[255] = {1}, inverse[256] = {};  // 3 generates the field
    for (u32 i = 1; i < 255; i++) power[i] = times(power[i - 1], 3);
    for (u32 i = 0; i < 255; i++) inverse[power[i]] = power[(255 - i) % 255];
    Tables tables = {};
    for (u32 x = 0; x < 256; x++) {
        const u32 b = inverse[x], spread = b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4;
        const u32 s = (spread ^ spread >> 8 ^ 0x63) & 0xFF;  // section 5.1.1
        tables.t0[FORWARD][x] = times(s, 2) | s << 8 | s << 16 | times(s, 3) << 24;
        tables.t0[INVERSE][s] = times(x, 14) | times(x, 9) << 8 | times(x, 13) << 16 | times(x, 11) << 24;
    }
    return tables;
}

__device__ const Tables TABLES = make_tables();

extern __shared__ uint4 lane_tables[];

// Waits for the whole block.
__device__ inline void load_tables(Direction direction) {
    for (u32 i = threadIdx.x; i < 256 * 16; i += blockDim.x) {
        const u32 t0 = TABLES.t0[direction][i / 16], entry = i % 16 < 8 ? t0 : __funnelshift_l(t0, t0, 8);
        lane_tables[i] = {entry, entry, entry, entry};
    }
    __syncthreads();
}

// T_(ROW mod 2) at the byte in row ROW.
template <u32 ROW>
__device__ inline u32 look_up(u32 column) {
    const u32 address = __byte_perm(column, 4 * lane_id(), 0x5504 | ROW << 4);  // 256 * byte + 4 * lane
    return *reinterpret_cast<const u32*>(reinterpret_cast<const u8*>(lane_tables) + address + 128 * (ROW % 2));
}

__device__ inline u32 exchange_halves(u32 x) { return __byte_perm(x, 0, 0x1032); }

// The four entries for column c of the next state. The choice of columns is ShiftRows, or its inverse.
template <Direction D>
__device__ inline uint4 entries(const State& s, u32 c) {
    constexpr u32 STEP = D == FORWARD ? 1 : 3;
    return {look_up<0>(s.column[c]), look_up<1>(s.column[(c + STEP) % 4]), look_up<2>(s.column[(c + 2 * STEP) % 4]),
            look_up<3>(s.column[(c + 3 * STEP) % 4])};
}

template <Direction D>
__device__ inline State full_round(const State& s, const State& key) {
    State next;
#pragma unroll
    for (u32 c = 0; c < 4; c++) {
        const uint4 t = entries<D>(s, c);
        next.column[c] = t.x ^ t.y ^ exchange_halves(t.z ^ t.w ^ key.column[c]);
    }
    return next;
}

// The column of the plain S-box values that four entries stem from.
template <Direction D>
__device__ inline u32 unmixed(uint4 t) {
    if constexpr (D == FORWARD) {  // byte 2 of T_0 and of T_1 has the coefficient 1
        return __byte_perm(__byte_perm(t.x, t.y, 0x62), __byte_perm(t.z, t.w, 0x62), 0x5410);
    } else {  // no byte has, but the four coefficients add up to it: 14 ^ 9 ^ 13 ^ 11 = 1
        const u32 upper = __byte_perm(t.x, t.y, 0x5140) ^ __byte_perm(t.x, t.y, 0x7362);
        const u32 lower = __byte_perm(t.z, t.w, 0x5140) ^ __byte_perm(t.z, t.w, 0x7362);
        return __byte_perm(upper, lower, 0x5410) ^ __byte_perm(upper, lower, 0x7632);
    }
}

// Round FIRST and all that follow it.
template <Direction D, u32 FIRST, u32 ROUNDS>
__device__ inline uint4 rounds_from(State s, const RoundKeys& keys) {
#pragma unroll
    for (u32 round = FIRST; round < ROUNDS; round++) s = full_round<D>(s, keys.of[round]);
    const auto last = [&](u32 c) { return unmixed<D>(entries<D>(s, c)) ^ keys.of[ROUNDS].column[c]; };
    return {last(0), last(1), last(2), last(3)};
}

__device__ inline State add_round_key(uint4 block, const State& key) {
    return {{block.x ^ key.column[0], block.y ^ key.column[1], block.z ^ key.column[2], block.w ^ key.column[3]}};
}
