// The polynomial of Poly1305 (RFC 8439, section 2.5). The reference is OpenSSL.
#include "polynomial.cuh"

constexpr u32 LIMB_BITS = 26;
constexpr u32 LIMB_MASK = (1 << LIMB_BITS) - 1;

// a b + c. Given this in C++, nvcc widens a loop's fixed factor beforehand, and then multiplies by all 64 bits of it.
__device__ inline u64 multiply_add(u32 a, u32 b, u64 c) {
    u64 result;
    asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(result) : "r"(a), "r"(b), "l"(c));
    return result;
}

// A number modulo 2^130 - 5, in five limbs, the lowest first. Limbs are "tight", below 2^26 + 2^7, except in the result
// of `Horner::step`, where they are below twice that.
struct Mod1305 {
    u32 word[5];

    __device__ static Mod1305 one() { return {{1}}; }

    __device__ static Mod1305 number(uint4 x) {
        return {{x.x & LIMB_MASK, __funnelshift_r(x.x, x.y, 26) & LIMB_MASK, __funnelshift_r(x.y, x.z, 20) & LIMB_MASK,
                 __funnelshift_r(x.z, x.w, 14) & LIMB_MASK, x.w >> 8}};
    }

    // A message's block, with a one after its `length` bytes.
    __device__ static Mod1305 block(uint4 bytes, u32 length) {
        Mod1305 x = number(bytes);
#pragma unroll
        for (u32 i = 0; i < 5; i++) x.word[i] |= u32(i == 8 * length / LIMB_BITS) << 8 * length % LIMB_BITS;
        return x;
    }

    // Carries through the five sums that `column(i, carry)` gives. They must be below 2^58, and the last below 2^55.6,
    // so that each carry, and five times the last, fits 32 bits.
    template <class Column>
    __device__ static Mod1305 carried(Column column) {
        Mod1305 x;
        u32 carry = 0;
#pragma unroll
        for (u32 i = 0; i < 5; i++) {
            const u64 sum = column(i, carry);
            x.word[i] = low(sum) & LIMB_MASK;
            carry = low(sum >> LIMB_BITS);
        }
        const u32 lowest = x.word[0] + 5 * carry;  // 2^130 = 5
        x.word[0] = lowest & LIMB_MASK;
        x.word[1] += lowest >> LIMB_BITS;
        return x;
    }

    __device__ Mod1305 operator+(Mod1305 b) const {
        return carried([&](u32 i, u32 carry) { return word[i] + b.word[i] + carry; });
    }

    // b must be tight. Then a product of limbs is below 2^53.01; a column has at most 21 of them, and the last has 5.
    __device__ Mod1305 operator*(Mod1305 b) const {
        return carried([&](u32 i, u64 sum) {
#pragma unroll
            for (u32 j = 0; j < 5; j++)
                sum = multiply_add(word[j], j <= i ? b.word[i - j] : 5 * b.word[5 + i - j], sum);
            return sum;
        });
    }

    class Horner;
};

class Mod1305::Horner {
    Mod1305 factor;

public:
    __device__ explicit Horner(Mod1305 factor) : factor(factor) {}

    __device__ Mod1305 step(Mod1305 sum, Mod1305 term) const {
        sum = sum * factor;
#pragma unroll
        for (u32 i = 0; i < 5; i++) sum.word[i] += term.word[i];
        return sum;
    }
};

extern "C" __global__ void __launch_bounds__(THREADS) poly1305_set_up(uint4 r, Workspace<Mod1305>* key) {
    set_up(*key, Mod1305::number(r));
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    poly1305_absorb(Workspace<Mod1305>* key, Mod1305* state, const u8* data, u64 size) {
    absorb(*key, *state, data, size);
}
