#include "simd_portable.hpp"
// The kernels are written in the operations above.
#include "dkema_kernels.hpp"

namespace cipherassay::dkema {

const Kernels kernels_portable = {absorb, keystream, tag_many};

}  // namespace cipherassay::dkema
