#include <cstring>

#include "nist.hpp"
#include "python.hpp"

namespace cipherassay::nist {
namespace {

using Blocks = Array<const Byte, -1, -1>;  // a block of bits in each row
using Counts = Array<Count, -1>;

constexpr unsigned widest = 24;

const Byte* row(const Blocks& blocks, size_t i) { return blocks.data() + i * blocks.shape(1); }

void windows(const Bytes& bits, unsigned width, const Array<std::uint32_t, -1>& counts) {
    require(width <= widest && counts.size() == size_t{1} << width, "one count for each window");
    count_windows(bits.data(), bits.size(), width, counts.data());
}

void runs(const Blocks& blocks, unsigned width, const Array<Count, -1, 2>& found) {
    require(found.shape(0) == blocks.shape(0), "one result for each block");
    require(width >= 1 && width <= 64, "a window has 1 to 64 bits");
    for (size_t i = 0; i < blocks.shape(0); ++i) {
        const RunsOfOnes each = runs_of_ones(row(blocks, i), blocks.shape(1), width);
        found(i, 0) = each.longest, found(i, 1) = each.windows;
    }
}

void ranks(const Array<const Byte, -1, 1024>& matrices, const Counts& found) {
    require(found.size() == matrices.shape(0), "one rank for each matrix");
    for (size_t i = 0; i < found.size(); ++i) found(i) = rank_32(&matrices(i, 0));
}

double distances(const Blocks& words, size_t skipped) {
    require(words.shape(1) <= widest, "the words are too wide");
    return log_distances(words.data(), words.shape(0), words.shape(1), skipped);
}

void complexities(const Blocks& blocks, const Counts& found) {
    require(found.size() == blocks.shape(0), "one complexity for each block");
    linear_complexities(blocks.data(), blocks.shape(0), blocks.shape(1), found.data());
}

void random_walk(const Bytes& bits, const Array<Count, 3>& bounds, const Array<Count, 9, 6>& cycles,
                 const Array<Count, 19>& visits) {
    const Walk found = walk(bits.data(), bits.size());
    bounds(0) = found.lowest, bounds(1) = found.highest, bounds(2) = found.end;
    std::memcpy(cycles.data(), found.cycles, sizeof found.cycles);
    std::memcpy(visits.data(), found.visits, sizeof found.visits);
}

const Bindings bindings([](nb::module_& m) {
    m.def("nist_windows", windows, "bits"_a, "width"_a, "counts"_a.noconvert(), WithoutGil());
    m.def("nist_runs", runs, "blocks"_a, "width"_a, "found"_a.noconvert(), WithoutGil());
    m.def("nist_ranks", ranks, "matrices"_a, "found"_a.noconvert(), WithoutGil());
    m.def("nist_distances", distances, "words"_a, "skipped"_a, WithoutGil());
    m.def("nist_complexities", complexities, "blocks"_a, "found"_a.noconvert(), WithoutGil());
    m.def("nist_walk", random_walk, "bits"_a, "bounds"_a.noconvert(), "cycles"_a.noconvert(), "visits"_a.noconvert(),
          WithoutGil());
});

}  // namespace
}  // namespace cipherassay::nist
