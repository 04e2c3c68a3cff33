#include "pixels_kernels.hpp"

namespace cipherassay::pixels {

const Kernels kernels_avx2 = {differences, count, similarity, moments};

}  // namespace cipherassay::pixels
