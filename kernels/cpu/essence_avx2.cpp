#include "simd_avx2.hpp"
// The shared kernels are written in the operations above.
#include "essence_kernels.hpp"

namespace cipherassay::essence {
namespace {

// One step of a group, in three stages. AVX2 has no fast way to pick among 32 words, so scalar loads fetch partners.
struct alignas(32) Stages {
    Word r[group_lanes], x_mod_16[group_lanes], y_mod_16[group_lanes];
    Word partners[group_lanes];  // r_a ^ r_b
};

KERNEL_INLINE void update(Stages& stages, Lanes group) {
    UNROLLED for (size_t o = 0; o < group_lanes; o += vec_words) {
        store_le(stages.x_mod_16 + o, load_le<Vec>(group.x + o) % 16);
        store_le(stages.y_mod_16 + o, load_le<Vec>(group.y + o) % 16);
        store_le(stages.r + o, advance(group + o));
    }
}

// This stage and the next handle one vector of lanes, from `first` on.
KERNEL_INLINE void fetch(Stages& stages, size_t first, const Tables& key) {
    // Volatile keeps these plain loads. GCC would extract them from vectors, which is slower.
    const volatile Word *x = stages.x_mod_16, *y = stages.y_mod_16;
    UNROLLED for (size_t i = 0; i < vec_words; ++i) {
        const size_t o = first + i;
        stages.partners[o] = stages.r[key.partners[0][o][x[o]]] ^ stages.r[key.partners[1][o][y[o]]];
    }
}

KERNEL_INLINE void output(const Stages& stages, size_t first, const Lookup& sbox, Stream stream) {
    Vec words[] = {own_share(load_le<Vec>(stages.r + first)) ^ load_le<Vec>(stages.partners + first)};
    substitute(words, sbox);
    emit(stream, 8 * first, words[0]);
}

// reference.essence.Essence.outputs. Fetching uses other execution units than the S-box does, so each group's fetching
// is woven into the output of the group before.
void keystream(const Tables& key, Lanes lanes, size_t groups, size_t steps, Stream stream) {
    const Lookup sbox(key.sbox);
    Stages both[2], *ready = both, *next = both + 1;
    update(*ready, lanes);
    for (size_t o = 0; o < group_lanes; o += vec_words) fetch(*ready, o, key);
    for (size_t left = groups * steps - 1, g = 0; left; --left, stream = stream + group_bytes) {
        if (++g == groups) g = 0;
        update(*next, lanes + g * group_lanes);
        UNROLLED for (size_t o = 0; o < group_lanes; o += vec_words) {
            fetch(*next, o, key);
            output(*ready, o, sbox, stream);
        }
        Stages* const spent = ready;
        ready = next, next = spent;
    }
    for (size_t o = 0; o < group_lanes; o += vec_words) output(*ready, o, sbox, stream);
}

}  // namespace

const Kernels kernels_avx2 = {keystream, lane_words, apply_polynomial};

}  // namespace cipherassay::essence
