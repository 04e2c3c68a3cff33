// The sums behind the image metrics of checks/statistics/pixels.py. Each is a sum of whole numbers, so it is the same
// in any order, on every path and on the GPU.
#pragma once

#include "words.hpp"

namespace cipherassay::pixels {

using Sum = std::int64_t;

constexpr size_t levels = 256;
constexpr size_t tile = 16;   // the side of a tile whose entropy is taken
constexpr size_t window = 7;  // the side of a window of SSIM

// An image is bytes: plane after plane, and row after row.
struct Shape {
    size_t planes, rows, columns;
};

struct Differences {
    Sum bits, bytes, absolute, squared;
};

// Over chosen pixels x and one neighbour y of each.
struct Moments {
    Sum x, y, xx, yy, xy;
};

struct Kernels {
    Differences (*differences)(const Byte* first, const Byte* second, size_t size);

    // Fills the histogram of the whole image, and for each whole tile, the sum of weights[count] over its 256 counts.
    // There are 257 weights, and the first two are taken to be zero.
    void (*count)(const Byte* image, Shape shape, const Sum* weights, Sum* histogram, Sum* tiles);

    // The sum of SSIM over all windows, in units of 2^-30.
    Sum (*similarity)(const Byte* first, const Byte* second, Shape shape);

    // The neighbour of image[place] is image[place + step].
    Moments (*moments)(const Byte* image, const Sum* places, size_t count, size_t step);
};

extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;

}  // namespace cipherassay::pixels
