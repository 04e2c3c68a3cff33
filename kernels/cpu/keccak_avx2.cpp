#include "simd_avx2.hpp"
// The kernels are written in the operations above.
#include "keccak_kernels.hpp"

namespace cipherassay::keccak {

const Kernels kernels_avx2 = {permute<Word>, hash_in_slots};

}  // namespace cipherassay::keccak
