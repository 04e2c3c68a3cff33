#include "simd_portable.hpp"
// The kernels are written in the operations above.
#include "keccak_kernels.hpp"

namespace cipherassay::keccak {

const Kernels kernels_portable = {permute<Word>, hash_in_slots};

}  // namespace cipherassay::keccak
