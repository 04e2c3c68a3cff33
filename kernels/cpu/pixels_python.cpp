#include <algorithm>

#include "dispatch.hpp"
#include "pixels.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay::pixels {
namespace {

using Rows = Array<const Byte, -1, -1>;
using Images = Array<const Byte, -1, -1, -1, -1>;

Shape shape_of(const Images& images) { return {images.shape(1), images.shape(2), images.shape(3)}; }

template <class Batch>
const Byte* item(const Batch& batch, size_t i) {
    return batch.data() + i * (batch.size() / batch.shape(0));
}

template <class Work>
void for_each(size_t count, unsigned threads, Work work) {
    parallel_for(count, threads, [&](size_t i, size_t end) {
        for (; i < end; ++i) work(CHOOSE_PATH(kernels), i);
    });
}

// If `second` has only one row, every row of `first` is compared with it.
void differences(const Rows& first, const Rows& second, const Array<Sum, -1, 4>& sums, unsigned threads) {
    const size_t count = first.shape(0), size = first.shape(1);
    require(second.shape(1) == size && (second.shape(0) == count || second.shape(0) == 1), "the shapes differ");
    require(sums.shape(0) == count, "one row of sums for each image");
    for_each(count, threads, [&](const Kernels& kernels, size_t i) {
        store_le(&sums(i, 0), kernels.differences(item(first, i), item(second, i % second.shape(0)), size));
    });
}

void count(const Images& images, const Array<const Sum, tile * tile + 1>& weights,
           const Array<Sum, -1, levels>& histograms, const Array<Sum, -1, -1>& tiles, unsigned threads) {
    const Shape shape = shape_of(images);
    const size_t count = images.shape(0), whole = shape.planes * (shape.rows / tile) * (shape.columns / tile);
    require(histograms.shape(0) == count && tiles.shape(0) == count, "one row of sums for each image");
    require(tiles.shape(1) == whole, "one sum for each whole tile");
    for_each(count, threads, [&](const Kernels& kernels, size_t i) {
        kernels.count(item(images, i), shape, weights.data(), &histograms(i, 0), tiles.data() + i * whole);
    });
}

void similarity(const Images& images, const Bytes& original, const Array<Sum, -1>& sums, unsigned threads) {
    require(images.size() == images.shape(0) * original.size(), "the shapes differ");
    require(sums.size() == images.shape(0), "one sum for each image");
    for_each(sums.size(), threads, [&](const Kernels& kernels, size_t i) {
        sums(i) = kernels.similarity(original.data(), item(images, i), shape_of(images));
    });
}

void moments(const Rows& images, const Array<const Sum, -1>& places, size_t step, const Array<Sum, -1, 5>& sums,
             unsigned threads) {
    const size_t size = images.shape(1);
    const auto inside = [&](Sum place) { return step < size && size_t(place) < size - step; };
    require(std::all_of(places.data(), places.data() + places.size(), inside), "a pair lies outside the image");
    require(sums.shape(0) == images.shape(0), "one row of sums for each image");
    for_each(images.shape(0), threads, [&](const Kernels& kernels, size_t i) {
        store_le(&sums(i, 0), kernels.moments(item(images, i), places.data(), places.size(), step));
    });
}

const Bindings bindings([](nb::module_& m) {
    m.def("pixel_differences", differences, "first"_a, "second"_a, "sums"_a.noconvert(), "threads"_a, WithoutGil());
    m.def("pixel_counts", count, "images"_a, "weights"_a, "histograms"_a.noconvert(), "tiles"_a.noconvert(),
          "threads"_a, WithoutGil());
    m.def("pixel_similarity", similarity, "images"_a, "original"_a, "sums"_a.noconvert(), "threads"_a, WithoutGil());
    m.def("pixel_moments", moments, "images"_a, "places"_a, "step"_a, "sums"_a.noconvert(), "threads"_a, WithoutGil());
});

}  // namespace
}  // namespace cipherassay::pixels
