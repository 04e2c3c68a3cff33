#include "pixels_kernels.hpp"

namespace cipherassay::pixels {

const Kernels kernels_portable = {differences, count, similarity, moments};

}  // namespace cipherassay::pixels
