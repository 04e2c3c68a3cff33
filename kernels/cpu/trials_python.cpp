// The draws of cipherassay.support.trials, for many trials at once.
#include <algorithm>
#include <string>

#include "keccak.hpp"
#include "python.hpp"
#include "threads.hpp"

namespace cipherassay::keccak {
namespace {

constexpr size_t shake128_rate = 168, together = 64;
constexpr Byte shake_suffix = 0x1F;

// Row i becomes SHAKE128 of `before`, the number `first + i` in decimal, and `after`.
void draw_rows(const nb::bytes& before, std::int64_t first, const nb::bytes& after, const Array<Byte, -1, -1>& rows,
               unsigned threads) {
    if (!rows.size()) return;
    const Sponge sponge = {shake128_rate, shake_suffix, rows.shape(1)};
    const std::string head(before.c_str(), before.size()), tail(after.c_str(), after.size());
    const nb::gil_scoped_release released;
    parallel_for(rows.shape(0), threads, [&](size_t begin, size_t end) {
        std::string texts[together];
        Message messages[together];
        for (; begin < end; begin += together) {
            const size_t count = std::min(together, end - begin);
            for (size_t i = 0; i < count; ++i) {
                texts[i].assign(head).append(std::to_string(std::int64_t(first + begin + i))).append(tail);
                messages[i] = {reinterpret_cast<const Byte*>(texts[i].data()), texts[i].size()};
            }
            hash_many(sponge, {messages, {}}, count, &rows(begin, 0), 1);
        }
    });
}

const Bindings bindings([](nb::module_& m) {
    m.def("draw_rows", draw_rows, "before"_a, "first"_a, "after"_a, "rows"_a.noconvert(), "threads"_a);
});

}  // namespace
}  // namespace cipherassay::keccak
