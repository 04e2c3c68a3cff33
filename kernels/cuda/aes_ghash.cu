// GHASH (SP 800-38D, section 6.4). The reference is OpenSSL. Its table look-ups are not guaranteed to be constant-time.
#include "polynomial.cuh"

// The product of two polynomials over GF(2), by integer multiplications of every fourth bit. At most 8 ones meet in a
// place, so their sum never carries as far as the next place that is kept.
__device__ inline u64 carryless(u32 a, u32 b) {
    u64 product = 0;
#pragma unroll
    for (u32 k = 0; k < 4; k++) {
        u64 places = 0;
#pragma unroll
        for (u32 i = 0; i < 4; i++) places ^= u64(a & 0x11111111u << i) * (b & 0x11111111u << (k - i) % 4);
        product |= places & 0x1111111111111111ull << k;
    }
    return product;
}

// GCM has x^0 in the highest bit of byte 0. This converts a word to and from having x^i in bit i.
__device__ inline u32 reflect(u32 word) { return __byte_perm(__brev(word), 0, 0x0123); }

// An element of GF(2^128), as its 16 bytes stand in memory.
struct alignas(16) Gf128 {
    u32 word[4];

    __device__ static Gf128 one() { return {{0x80}}; }
    __device__ static Gf128 block(uint4 bytes, u32) { return {{bytes.x, bytes.y, bytes.z, bytes.w}}; }

    __device__ Gf128 operator+(Gf128 b) const {
        return {{word[0] ^ b.word[0], word[1] ^ b.word[1], word[2] ^ b.word[2], word[3] ^ b.word[3]}};
    }

    __device__ Gf128 operator*(Gf128 b) const {
        u32 wide[8] = {};
        const auto add = [&](u32 at, u64 x) { wide[at] ^= low(x), wide[at + 1] ^= high(x); };
#pragma unroll
        for (u32 i = 0; i < 16; i++) add(i / 4 + i % 4, carryless(reflect(word[i / 4]), reflect(b.word[i % 4])));
#pragma unroll
        for (u32 i = 7; i >= 4; i--) {  // x^128 = 1 + x + x^2 + x^7
            const u64 over = wide[i];
            add(i - 4, over ^ over << 1 ^ over << 2 ^ over << 7);
        }
        return {{reflect(wide[0]), reflect(wide[1]), reflect(wide[2]), reflect(wide[3])}};
    }

    class Horner;
};

// Multiplies by a fixed factor with 16 look-ups, in a 64 KiB table of factor * (a byte's value at a byte's position).
//
// A row of the table is one value at all 16 positions, so an entry's banks depend on its position alone. Shared memory
// serves 16-byte loads to 8 lanes at a time, and each of these visits the positions in another order: at step j, lane
// l reads position j ^ (l mod 8). So no two of them ever meet in a bank.
class Gf128::Horner {
    __device__ static Gf128& entry(u32 value, u32 position) {
        return reinterpret_cast<Gf128*>(scratch)[16 * value + position];
    }

public:
    __device__ explicit Horner(Gf128 factor) {
        const u32 position = threadIdx.x % 16, row = threadIdx.x / 16;
        if (row < 8) {
            Gf128 bit;
#pragma unroll
            for (u32 i = 0; i < 4; i++) bit.word[i] = i == position / 4 ? 1u << (8 * (position % 4) + row) : 0;
            entry(1 << row, position) = bit * factor;
        }
        __syncthreads();
        for (u32 value = row; value < 256; value += THREADS / 16) {
            if (__popc(value) == 1) continue;
            Gf128 sum = {};
#pragma unroll
            for (u32 bit = 1; bit < 256; bit *= 2)
                if (value & bit) sum = sum + entry(bit, position);
            entry(value, position) = sum;
        }
        __syncthreads();
    }

    __device__ Gf128 step(Gf128 sum, Gf128 term) const {
        const u32 l = threadIdx.x % 8;
#pragma unroll
        for (u32 w = 0; w < 4; w++) {
            const u32 values = __byte_perm(sum.word[w], sum.word[w ^ 1], 0x3210 ^ 0x1111 * l);  // steps 4 w to 4 w + 3
#pragma unroll
            for (u32 j = 4 * w; j < 4 * w + 4; j++) {
                // A permute makes 256 * value + 16 * (position mod 8). `columns` has that second term for two steps.
                const u32 columns = 0x1010 * (l ^ j % 8 / 2 * 2) ^ 0x1000;
                const u32 address = __byte_perm(values, columns, 0x7704 | j % 4 << 4 | j % 2) + j / 8 * 128;
                term = term + *reinterpret_cast<const Gf128*>(reinterpret_cast<const u8*>(scratch) + address);
            }
        }
        return term;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS) ghash_set_up(Gf128 h, Workspace<Gf128>* key) { set_up(*key, h); }

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    ghash_absorb(Workspace<Gf128>* key, Gf128* state, const u8* data, u64 size) {
    absorb(*key, *state, data, size);
}

// For one thread. `lengths` is the last block that GHASH takes, and `mask` is AES of J_0. `tag` may be `state`.
extern "C" __global__ void ghash_tag(Gf128 lengths, Gf128 mask, const Workspace<Gf128>* key, const Gf128* state,
                                     u8* tag) {
    const Gf128 result = (*state + lengths) * key->of_thread[1] + mask;
    memcpy(tag, &result, BLOCK);
}
