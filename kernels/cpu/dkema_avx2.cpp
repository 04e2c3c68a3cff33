#include "simd_avx2.hpp"
// The kernels are written in the operations above.
#include "dkema_kernels.hpp"

namespace cipherassay::dkema {

const Kernels kernels_avx2 = {absorb, keystream, tag_many};

}  // namespace cipherassay::dkema
