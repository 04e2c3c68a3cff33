// Parts of the CPU kernels behind SUPERCOP's crypto_stream, so that driver.c can watch each alone.
//
// Memcheck takes what is read from a public table at a secret address to be public, so a whole run would lose sight of
// the secrets during RC4. Here the key of a set-up is the dynamic key, and the key of bulk work is the tables themselves.
#include "dkema.hpp"
#include "essence.hpp"
#include "keccak.hpp"

using namespace cipherassay;

namespace {

// Hands out the key's bytes. No part takes more than 4,096.
struct Secrets {
    const Byte* next;

    template <class T>
    void fill(T& target) {
        std::memcpy(&target, next, sizeof target);
        next += sizeof target;
    }
};

void dkema_bulk(const dkema::Kernels& kernels, bool listing, const Byte* message, size_t length, Secrets secrets) {
    constexpr size_t period = 64, words = 4;
    Word seeds[period + dkema::Cycle::overhang], rotations[period + dkema::Cycle::overhang];
    Word sum[dkema::max_words] = {};
    dkema::Tables tables;
    secrets.fill(tables.s1), secrets.fill(tables.s2), secrets.fill(seeds), secrets.fill(rotations);
    tables.listing = listing, tables.words = words;
    tables.seeds = tables.block_seeds = {seeds, period}, tables.rotations = {rotations, period};
    if (!kernels.absorb(tables, message, length / (8 * words), 0, sum)) __builtin_trap();  // too short to show anything
}

void essence_bulk(const essence::Kernels& kernels, Byte* output, size_t length, Secrets secrets) {
    alignas(64) Word x[essence::group_lanes], y[essence::group_lanes];
    essence::Tables tables;
    secrets.fill(tables.sbox), secrets.fill(tables.partners), secrets.fill(x), secrets.fill(y);
    for (auto& half : tables.partners)
        for (auto& lane : half)
            for (Byte& partner : lane) partner %= essence::group_lanes;
    tables.shared_pboxes = true;
    kernels.keystream(tables, {x, y}, 1, length / essence::group_bytes, {nullptr, output});
}

void dkema_set_up(const Byte* dk) {
    Sbox s1, s2;
    Word keys[dkema::listing_keys];
    Byte rotations[dkema::listing_rotations];
    dkema::set_up(dk, s1.at, s2.at, keys, dkema::listing_keys);
    dkema::set_up_listing(dk, s1.at, keys, rotations);
}

void essence_set_up(const Byte* dk) {
    Byte pboxes[essence::pbox_count * essence::group_lanes], sbox[256];
    Word x[essence::group_lanes], y[essence::group_lanes];
    essence::set_up(dk, pboxes, sbox, x, y, essence::group_lanes);
}

void keccak_bulk(Secrets secrets) {
    Word state[keccak::lanes];
    secrets.fill(state);
    keccak::kernels_portable.permute(state);
}

}  // namespace

#define PART(name, ...)                                                                        \
    extern "C" int name(Byte* data, unsigned long long length, const Byte*, const Byte* key) { \
        return __VA_ARGS__, 0;                                                                 \
    }

PART(dkema_keys, dkema_set_up(key))
PART(essence_keys, essence_set_up(key))
PART(keccak_portable, keccak_bulk({key}))
PART(dkema_portable, dkema_bulk(dkema::kernels_portable, false, data, length, {key}),
     dkema_bulk(dkema::kernels_portable, true, data, length, {key}))
PART(essence_portable, essence_bulk(essence::kernels_portable, data, length, {key}))
#ifdef __x86_64__
PART(dkema_avx2, dkema_bulk(dkema::kernels_avx2, false, data, length, {key}),
     dkema_bulk(dkema::kernels_avx2, true, data, length, {key}))
PART(essence_avx2, essence_bulk(essence::kernels_avx2, data, length, {key}))
#endif
