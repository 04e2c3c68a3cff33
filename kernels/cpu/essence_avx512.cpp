#include "simd_avx512.hpp"
// The shared kernels are written in the operations above.
#include "essence_kernels.hpp"

namespace cipherassay::essence {
namespace {

// Halves 0 to 15 are the 32-bit halves of the words of a, and 16 to 31 those of b.
KERNEL_INLINE Vec pick_halves(Vec a, Vec b, Vec indices) {
    return Vec(_mm512_permutex2var_epi32(raw(a), raw(indices), raw(b)));
}

KERNEL_INLINE Vec join_halves(Vec low, Vec high) { return low | high << 32; }

// For eight lanes from o on, the number of partner a in each word's low half, and of b in its high half. These lanes'
// share of a `partners` table is 128 bytes: one byte permute. Only the low five bits of each half mean anything.
template <bool shared_pboxes>
KERNEL_INLINE Vec find_partners(const Tables& key, size_t o, Vec x, Vec y) {
    trade<4>(x, y);
    const __m512i entries = raw((x & 0x0000000F0000000F) | join_halves(16 * iota(), 16 * iota()));
    const auto look_up = [&](const Byte(&table)[group_lanes][16]) {
        return _mm512_permutex2var_epi8(load_le<__m512i>(table + o), entries, load_le<__m512i>(table + o + 4));
    };
    const __m512i a = look_up(key.partners[0]);
    return Vec(shared_pboxes ? a : _mm512_mask_blend_epi32(0xAAAA, a, look_up(key.partners[1])));
}

// reference.essence.Essence.outputs. The low halves of a group's 32 r fill two registers, as do the high halves, so
// two permutes fetch both partners of eight lanes.
template <bool shared_pboxes>
void run(const Tables& key, Lanes lanes, size_t groups, size_t steps, Stream stream) {
    const Lookup sbox(key.sbox);
    const Vec even = join_halves(4 * iota(), 4 * iota() + 2), odd = join_halves(4 * iota() + 1, 4 * iota() + 3);
    for (size_t step = 0; step < steps; ++step) {
        for (size_t g = 0; g < groups; ++g, stream = stream + group_bytes) {
            Vec r[group_vectors], partners[group_vectors], words[group_vectors];
            UNROLLED for (size_t i = 0; i < group_vectors; ++i) {
                const Lanes eight = lanes + (g * group_lanes + i * vec_words);
                const Vec x = load_le<Vec>(eight.x), y = load_le<Vec>(eight.y);
                partners[i] = find_partners<shared_pboxes>(key, i * vec_words, x, y);
                r[i] = advance(eight);
            }
            const Vec lows[] = {pick_halves(r[0], r[1], even), pick_halves(r[2], r[3], even)};
            const Vec highs[] = {pick_halves(r[0], r[1], odd), pick_halves(r[2], r[3], odd)};
            UNROLLED for (size_t i = 0; i < group_vectors; ++i) {
                Vec r_a = pick_halves(lows[0], lows[1], partners[i]);
                Vec r_b = pick_halves(highs[0], highs[1], partners[i]);
                trade<4>(r_a, r_b);  // from (both low halves, both high halves) to the two words
                words[i] = own_share(r[i]) ^ r_a ^ r_b;
            }
            substitute(words, sbox);
            UNROLLED for (size_t i = 0; i < group_vectors; ++i) emit(stream, i * sizeof(Vec), words[i]);
        }
    }
}

void keystream(const Tables& key, Lanes lanes, size_t groups, size_t steps, Stream stream) {
    (key.shared_pboxes ? run<true> : run<false>)(key, lanes, groups, steps, stream);
}

}  // namespace

const Kernels kernels_avx512 = {keystream, lane_words, apply_polynomial};

}  // namespace cipherassay::essence
