#include "simd_avx2.hpp"
// The shared kernels are written in the operations above.
#include "essence_kernels.hpp"

namespace cipherassay::essence {

// reference.essence.Essence.outputs. AVX2 has no fast way to pick among 32 words, so scalar loads fetch the partners.
// They use other execution units than the S-box, so each group's fetching is woven into the previous group's S-box.
static void keystream(const Tables& key, Lanes lanes, size_t groups, size_t steps, Stream stream) {
    const Lookup sbox(key.sbox);
    alignas(32) Word r[2][group_lanes], fetched[2][group_lanes], low_x[group_lanes], low_y[group_lanes];

    const auto update = [&](Lanes group, Word* r) __attribute__((always_inline)) {
        UNROLLED for (size_t o = 0; o < group_lanes; o += vec_words) {
            store_le(low_x + o, load_le<Vec>(group.x + o) & 15);
            store_le(low_y + o, load_le<Vec>(group.y + o) & 15);
            store_le(r + o, advance(group + o));
        }
    };
    const auto fetch = [&](size_t first, const Word* r, Word* fetched) __attribute__((always_inline)) {
        UNROLLED for (size_t o = first; o < first + vec_words; ++o)
            fetched[o] = r[key.partners[0][o][low_x[o]]] ^ r[key.partners[1][o][low_y[o]]];
    };
    const auto output = [&](size_t o, const Word* r, const Word* fetched) __attribute__((always_inline)) {
        emit(stream, 8 * o, sbox(own_share(load_le<Vec>(r + o)) ^ load_le<Vec>(fetched + o)));
    };

    size_t now = 0;
    update(lanes, r[now]);
    for (size_t o = 0; o < group_lanes; o += vec_words) fetch(o, r[now], fetched[now]);
    for (size_t left = groups * steps, g = 0; --left; now ^= 1, stream = stream + group_bytes) {
        if (++g == groups) g = 0;
        update(lanes + g * group_lanes, r[now ^ 1]);
        for (size_t o = 0; o < group_lanes; o += vec_words) {
            fetch(o, r[now ^ 1], fetched[now ^ 1]);
            output(o, r[now], fetched[now]);
        }
    }
    for (size_t o = 0; o < group_lanes; o += vec_words) output(o, r[now], fetched[now]);
}

const Kernels kernels_avx2 = {keystream, lane_words, apply_polynomial};

}  // namespace cipherassay::essence
