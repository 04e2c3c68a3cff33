#include "simd_avx512.hpp"

namespace cipherassay::keccak {
namespace {

// The truth table of a function of three bits is that function of these three.
constexpr int in_a = 0xF0, in_b = 0xCC, in_c = 0xAA;

KERNEL_INLINE Vec xor3(Vec a, Vec b, Vec c) {
    return Vec(_mm512_ternarylogic_epi64(raw(a), raw(b), raw(c), in_a ^ in_b ^ in_c));
}

KERNEL_INLINE Vec chi(Vec a, Vec b, Vec c) {
    return Vec(_mm512_ternarylogic_epi64(raw(a), raw(b), raw(c), in_a ^ (~in_b & in_c)));
}

}  // namespace
}  // namespace cipherassay::keccak

// The kernels are written in the operations above.
#include "keccak_kernels.hpp"

namespace cipherassay::keccak {

const Kernels kernels_avx512 = {permute<Word>, hash_in_slots};

}  // namespace cipherassay::keccak
