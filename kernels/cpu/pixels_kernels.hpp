// The kernels of pixels.hpp. They are plain loops, which the compiler vectorises once for each path.
#pragma once

#include "pixels.hpp"

namespace cipherassay::pixels {
namespace {

using std::int32_t;
using std::uint16_t;
using std::uint32_t;

KERNEL_INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Neither AVX2 nor our subset of AVX-512 has an instruction for this.
KERNEL_INLINE Word bits_in_each_byte(Word x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return (x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F;
}

Differences differences(const Byte* first, const Byte* second, size_t size) {
    constexpr size_t run = 1 << 13;  // its squares fit 32 bits, and the bits of two bytes in each word fit 16
    Differences total = {};
    for (size_t start = 0; start < size; start += run) {
        const Byte *a = first + start, *b = second + start;
        const size_t length = least(run, size - start);

        Word pairs = 0;
        for (size_t i = 0; i < length / 8; ++i) {
            const Word bits = bits_in_each_byte(load_le(a + 8 * i) ^ load_le(b + 8 * i));
            pairs += (bits + (bits >> 8)) & 0x00FF00FF00FF00FF;
        }
        for (size_t i = length / 8 * 8; i < length; ++i) pairs += bits_in_each_byte(a[i] ^ b[i]);
        for (; pairs; pairs >>= 16) total.bits += pairs & 0xFFFF;

        uint16_t bytes = 0;
        int32_t absolute = 0, squared = 0;
        for (size_t i = 0; i < length; ++i) bytes += a[i] != b[i];
        for (size_t i = 0; i < length; ++i) absolute += __builtin_abs(a[i] - b[i]);
        for (size_t i = 0; i < length; ++i) {
            const std::int16_t difference = a[i] - b[i];
            squared += difference * difference;
        }
        total.bytes += bytes, total.absolute += absolute, total.squared += squared;
    }
    return total;
}

// A ciphertext's tile has only small counts, so it is quicker to ask how often each occurs than to look up all 256.
KERNEL_INLINE Sum weigh(const uint16_t* counts, const Sum* weights) {
    uint16_t most = 0;
    for (size_t value = 0; value < levels; ++value) most = counts[value] > most ? counts[value] : most;
    Sum total = 0;
    if (most > 8) {
        for (size_t value = 0; value < levels; ++value) total += counts[value] > 1 ? weights[counts[value]] : 0;
        return total;
    }
    for (uint16_t count = 2; count <= most; ++count) {
        uint16_t occurs = 0;
        for (size_t value = 0; value < levels; ++value) occurs += counts[value] == count;
        total += occurs * weights[count];
    }
    return total;
}

// Counts `across` tiles side by side. Successive increments then go to different tables, and never wait for each other.
KERNEL_INLINE void count_tiles(const Byte* corner, size_t columns, size_t across, const Sum* weights, Sum* histogram,
                               Sum* tiles) {
    alignas(64) uint16_t counts[tile][levels], together[levels] = {};
    std::memset(counts, 0, across * sizeof counts[0]);
    for (size_t row = 0; row < tile; ++row) {
        for (size_t t = 0; t < across; ++t) {
            UNROLLED for (size_t i = 0; i < tile; ++i) ++counts[t][corner[row * columns + t * tile + i]];
        }
    }
    for (size_t t = 0; t < across; ++t) {
        tiles[t] = weigh(counts[t], weights);
        for (size_t value = 0; value < levels; ++value) together[value] += counts[t][value];
    }
    for (size_t value = 0; value < levels; ++value) histogram[value] += together[value];
}

void count(const Byte* image, Shape shape, const Sum* weights, Sum* histogram, Sum* tiles) {
    const size_t down = shape.rows / tile, across = shape.columns / tile;
    std::memset(histogram, 0, levels * sizeof(Sum));
    for (size_t plane = 0; plane < shape.planes; ++plane, image += shape.rows * shape.columns) {
        for (size_t band = 0; band < down; ++band, tiles += across) {
            for (size_t t = 0; t < across; t += tile) {
                const Byte* corner = image + (band * shape.columns + t) * tile;
                count_tiles(corner, shape.columns, least(tile, across - t), weights, histogram, tiles + t);
            }
        }
        for (size_t row = 0; row < shape.rows; ++row) {  // what lies in no whole tile
            for (size_t column = row < down * tile ? across * tile : 0; column < shape.columns; ++column)
                ++histogram[image[row * shape.columns + column]];
        }
    }
}

// One window's SSIM in units of 2^-30, from the sums of x + 2^16 y, of x^2 + y^2 and of x y over its 49 pixels.
//
// Both fractions are scaled so that their terms are whole numbers, at most 2 (49 * 255)^2 < 2^31. No product of floats
// is added to anything, so no compiler can fuse the two, and every IEEE 754 machine rounds alike. kernels/cuda/pixels.cu
// has the same operations in the same order.
KERNEL_INLINE int32_t score(int32_t both, int32_t squares, int32_t products) {
    constexpr int32_t n = window * window;
    constexpr float c1 = 2.55 * 2.55 * n * n, c2 = 7.65 * 7.65 * n * (n - 1);
    const int32_t x = both & 0xFFFF, y = both >> 16, product = x * y, square = x * x + y * y;
    const float above = (float(2 * product) + c1) * (float(2 * (n * products - product)) + c2);
    const float below = (float(square) + c1) * (float(n * squares - square) + c2);
    return int32_t(above / below * 0x1p30f);
}

// For each column of a strip, the sums that `score` takes, over the last seven rows.
struct Columns {
    static constexpr size_t windows = 1024, most = windows + window - 1;
    alignas(64) int32_t both[most] = {};
    alignas(64) int32_t squares[most] = {};
    alignas(64) int32_t products[most] = {};

    template <int sign>
    void add(const Byte* __restrict first, const Byte* __restrict second, size_t width) {
        for (size_t i = 0; i < width; ++i) {
            const int32_t x = first[i], y = second[i];
            both[i] += sign * (x + (y << 16));
            squares[i] += sign * (x * x + y * y);
            products[i] += sign * (x * y);
        }
    }

    Sum scores(size_t count) const {
        const auto over_window = [](const int32_t* at) { return at[0] + at[1] + at[2] + at[3] + at[4] + at[5] + at[6]; };
        Sum total = 0;
        for (size_t i = 0; i < count; ++i)
            total += score(over_window(both + i), over_window(squares + i), over_window(products + i));
        return total;
    }
};

Sum similarity(const Byte* first, const Byte* second, Shape shape) {
    Sum total = 0;
    for (size_t plane = 0; plane < shape.planes; ++plane) {
        for (size_t left = 0; left + window <= shape.columns; left += Columns::windows) {
            const size_t width = least(Columns::most, shape.columns - left);
            Columns columns;
            for (size_t row = 0; row < shape.rows; ++row) {
                const size_t at = (plane * shape.rows + row) * shape.columns + left;
                columns.add<+1>(first + at, second + at, width);
                if (row + 1 < window) continue;
                total += columns.scores(width - window + 1);
                const size_t oldest = at - (window - 1) * shape.columns;
                columns.add<-1>(first + oldest, second + oldest, width);
            }
        }
    }
    return total;
}

Moments moments(const Byte* image, const Sum* places, size_t count, size_t step) {
    Moments sums = {};
    for (size_t i = 0; i < count; ++i) {
        const Sum x = image[places[i]], y = image[places[i] + step];
        sums.x += x, sums.y += y, sums.xx += x * x, sums.yy += y * y, sums.xy += x * y;
    }
    return sums;
}

}  // namespace
}  // namespace cipherassay::pixels
