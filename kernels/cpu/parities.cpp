// Rows are transposed, so that a column holds one bit of 4,096 rows. A mask's count is then the weight of an XOR of
// columns. The same code is compiled three times, and the compiler finds the vector instructions.
#include "parities.hpp"

#include <algorithm>
#include <vector>

#include "dispatch.hpp"

#define INLINED inline __attribute__((always_inline))

namespace cipherassay::parities {
namespace {

constexpr size_t LANES = 64, BLOCK = 64 * LANES;

struct alignas(64) Column {
    Word lanes[LANES];
};

struct Block {
    const Byte *first, *second;
    size_t rows, width, weight;
    Column* columns;
};

// Lane by lane, bit j of word i changes places with bit i of word j.
INLINED void transpose(Column* words) {
    Word low = 0xffff'ffff;
    for (size_t half = 32; half; half /= 2, low ^= low << half)
        for (size_t i = 0; i < 64; i = (i + half + 1) & ~half) {
            Word *__restrict a = words[i].lanes, *__restrict b = words[i + half].lanes;
            for (size_t lane = 0; lane < LANES; ++lane) {
                const Word moved = (a[lane] >> half ^ b[lane]) & low;
                a[lane] ^= moved << half, b[lane] ^= moved;
            }
        }
}

// A row's last word may take in bytes of the rows that follow. They land in columns that no mask uses.
INLINED void load(const Block& block) {
    const size_t rows = block.rows, width = block.width, size = rows * width;
    const Byte *first = block.first, *second = block.second;
    for (size_t byte = 0; byte < width; byte += 8) {
        Column* const words = block.columns + 8 * byte;
        if (rows < BLOCK) std::fill_n(words, 64, Column{});
        for (size_t row = 0, at = byte; row < rows; ++row, at += width) {
            Word word = 0;
            if (at + 8 <= size) word = load_le(first + at) ^ load_le(second + at);
            else
                for (size_t i = at; i < size; ++i) word |= Word(first[i] ^ second[i]) << 8 * (i - at);
            words[row / LANES].lanes[row % LANES] = word;
        }
        transpose(words);
    }
}

// Counts the masks that add up to `more` bits, from `from` on, to the one whose parities are `prefix`.
template <size_t more>
INLINED std::uint32_t* extend(const Block& block, const Column& prefix, size_t from, std::uint32_t* counts) {
    for (size_t bit = from, bits = 8 * block.width; bit < bits; ++bit) {
        Column sum;
        Word odd = 0;
        for (size_t lane = 0; lane < LANES; ++lane)
            odd += __builtin_popcountll(sum.lanes[lane] = prefix.lanes[lane] ^ block.columns[bit].lanes[lane]);
        *counts++ += std::uint32_t(odd);
        if constexpr (more > 1) counts = extend<more - 1>(block, sum, bit + 1, counts);
    }
    return counts;
}

INLINED void count_block(const Block& block, std::uint32_t* counts) {
    load(block);
    const Column none{};
    if (block.weight == 1) extend<1>(block, none, 0, counts);
    else if (block.weight == 2) extend<2>(block, none, 0, counts);
    else if (block.weight == 3) extend<3>(block, none, 0, counts);
    else extend<4>(block, none, 0, counts);
}

void count_portable(const Block& block, std::uint32_t* counts) { count_block(block, counts); }

#ifdef CIPHERASSAY_X86
__attribute__((target("avx2,popcnt"))) void count_avx2(const Block& block, std::uint32_t* counts) {
    count_block(block, counts);
}

__attribute__((target("avx512f,avx512vpopcntdq"))) void count_vpopcnt(const Block& block, std::uint32_t* counts) {
    count_block(block, counts);
}

// The AVX-512 path does not promise a population count.
void count_avx512(const Block& block, std::uint32_t* counts) {
    (__builtin_cpu_supports("avx512vpopcntdq") ? count_vpopcnt : count_avx2)(block, counts);
}
#endif

}  // namespace

size_t masks(size_t bits, size_t weight) {
    size_t total = 0;
    for (size_t chosen = 1, ways = bits; chosen <= weight; ways = ways * (bits - chosen) / (chosen + 1), ++chosen)
        total += ways;
    return total;
}

void count(const Byte* first, const Byte* second, size_t rows, size_t width, size_t weight, std::uint32_t* counts) {
    static thread_local std::vector<Column> columns(8 * WIDEST);
    for (size_t start = 0; start < rows; start += BLOCK) {
        const size_t skipped = start * width;
        const Block block{first + skipped, second + skipped, std::min(BLOCK, rows - start), width, weight, columns.data()};
        CHOOSE_PATH(count)(block, counts);
    }
}

}  // namespace cipherassay::parities
