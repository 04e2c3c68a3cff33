#include "parities.hpp"
#include "python.hpp"

namespace cipherassay::parities {
namespace {

using Table = Array<const Byte, -1, -1>;

void count_parities(const Table& first, const Table& second, size_t weight, const Array<std::uint32_t, -1>& counts) {
    const size_t rows = first.shape(0), width = first.shape(1);
    require(second.shape(0) == rows && second.shape(1) == width, "the tables differ in shape");
    require(width >= 1 && width <= WIDEST && weight >= 1 && weight <= MOST_WEIGHT, "too wide, or too heavy");
    require(counts.size() == masks(8 * width, weight), "one count for each mask");
    count(first.data(), second.data(), rows, width, weight, counts.data());
}

const Bindings bindings([](nb::module_& m) {
    m.def("count_parities", count_parities, "first"_a, "second"_a, "weight"_a, "counts"_a.noconvert(), WithoutGil());
});

}  // namespace
}  // namespace cipherassay::parities
