#include "simd_portable.hpp"
// The shared kernels are written in the operations above.
#include "essence_kernels.hpp"

namespace cipherassay::essence {

// reference.essence.Essence.outputs
static void keystream(const Tables& key, Lanes lanes, size_t groups, size_t steps, Stream stream) {
    const Lookup sbox(key.sbox);
    for (size_t step = 0; step < steps; ++step) {
        for (size_t g = 0; g < groups; ++g, stream = stream + group_bytes) {
            const Lanes group = lanes + g * group_lanes;
            Word r[group_lanes], words[group_lanes];
            Byte a[group_lanes], b[group_lanes];
            for (size_t o = 0; o < group_lanes; ++o) {
                a[o] = key.partners[0][o][group.x[o] % 16];
                b[o] = key.partners[1][o][group.y[o] % 16];
                r[o] = advance(group + o);
            }
            for (size_t o = 0; o < group_lanes; ++o) words[o] = own_share(r[o]) ^ r[a[o]] ^ r[b[o]];
            substitute(words, sbox);
            for (size_t o = 0; o < group_lanes; ++o) emit(stream, 8 * o, words[o]);
        }
    }
}

const Kernels kernels_portable = {keystream, lane_words, apply_polynomial};

}  // namespace cipherassay::essence
