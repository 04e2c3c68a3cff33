// Keccak's kernels, written once for all paths. Include one of the simd_*.hpp first.
//
// Word s of each of the state's 25 vectors belongs to the message in slot s. A slot takes the next message as soon as
// its own is done, so messages of different lengths keep the vectors full.
#pragma once

#include <utility>

#include "keccak.hpp"

namespace cipherassay::keccak {
namespace {

constexpr int rounds = 24;

struct Constants {
    Word iota[rounds] = {};
    int rho[lanes] = {};

    // reference.keccak.iota and rho. The shift register's polynomial is x^8 + x^6 + x^5 + x^4 + 1.
    constexpr Constants() {
        unsigned lfsr = 1;
        for (int t = 0; t < 7 * rounds; ++t, lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171)
            iota[t / 7] |= Word{lfsr & 1} << ((1 << t % 7) - 1);
        for (int t = 0, lane = 1; t < 24; ++t, lane = lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5))
            rho[lane] = (t + 1) * (t + 2) / 2 % 64;
    }
};
constexpr Constants constants;

// A path with three-input logic overloads these two for its vectors.
template <class T>
KERNEL_INLINE T xor3(T a, T b, T c) {
    return a ^ (b ^ c);
}

template <class T>
KERNEL_INLINE T chi(T a, T b, T c) {
    return a ^ (~b & c);
}

// One round from A into E. It finishes a row at a time, which keeps few values alive.
template <class T>
KERNEL_INLINE void round(const T* A, T* E, int index) {
    T C[5], rotated[5];
    UNROLLED for (int x = 0; x < 5; ++x) C[x] = xor3(xor3(A[x], A[x + 5], A[x + 10]), A[x + 15], A[x + 20]);
    UNROLLED for (int x = 0; x < 5; ++x) rotated[x] = rotl(C[x], 1);
    UNROLLED for (int y = 0; y < 5; ++y) {
        T B[5];
        UNROLLED for (int x = 0; x < 5; ++x) {
            const int column = (x + 3 * y) % 5, lane = column + 5 * x;  // pi
            B[x] = rotl(xor3(A[lane], C[(column + 4) % 5], rotated[(column + 1) % 5]), constants.rho[lane]);
        }
        UNROLLED for (int x = 0; x < 5; ++x) E[x + 5 * y] = chi(B[x], B[(x + 1) % 5], B[(x + 2) % 5]);
    }
    E[0] ^= constants.iota[index];
}

// reference.keccak.keccak_f
template <class T>
__attribute__((noinline)) void permute(T* A) {
    T E[lanes];
    for (int index = 0; index < rounds; index += 2) {
        round(A, E, index);
        round(E, A, index + 1);
    }
}

// Fewer than 8 bytes as a word, touching nothing beyond them.
KERNEL_INLINE Word load_short_le(const Byte* data, size_t size) {
    using Half = std::uint32_t;
    if (size >= 4) return load_le<Half>(data) | Word{load_le<Half>(data + size - 4)} << 8 * (size - 4);
    if (size == 0) return 0;
    return data[0] | Word{data[size / 2]} << 8 * (size / 2) | Word{data[size - 1]} << 8 * (size - 1);
}

class Slots {
public:
    explicit Slots(const Sponge& sponge) : sponge_(sponge) {}

    bool is_free(size_t s) const { return !slots_[s].lacking; }

    void begin(size_t s, Message message, Byte* digest) { slots_[s] = {message, digest, sponge_.digest_size, false}; }

    // One permutation's progress for every message. Returns how many it has completed.
    size_t step() {
        bool all_whole = true;
        for (const Slot& slot : slots_) all_whole &= slot.rest.size >= sponge_.rate;
        if (all_whole) {
            absorb_everywhere();
            permute(A_);
            return 0;
        }
        for (size_t s = 0; s < vec_words; ++s)
            if (!slots_[s].padded) absorb(s);
        permute(A_);

        size_t completed = 0;
        Word kept[vec_words];
        for (size_t s = 0; s < vec_words; ++s) {
            if (slots_[s].padded && !is_free(s)) completed += squeeze(s);
            kept[s] = is_free(s) ? 0 : ~Word{0};
        }
        for (Vec& lane : A_) lane &= load_le<Vec>(kept);
        return completed;
    }

private:
    struct Slot {
        Message rest = {};
        Byte* digest = nullptr;
        size_t lacking = 0;  // bytes of the digest
        bool padded = true;
    };

    Byte* word(size_t lane, size_t s) { return reinterpret_cast<Byte*>(A_ + lane) + 8 * s; }
    void add(size_t lane, size_t s, Word value) { store_le(word(lane, s), load_le(word(lane, s)) ^ value); }

    void absorb_everywhere() {
        const size_t rate = sponge_.rate;
        const Byte* blocks[vec_words];
        UNROLLED for (size_t s = 0; s < vec_words; ++s) {
            Message& rest = slots_[s].rest;
            blocks[s] = rest.data;
            __builtin_prefetch(rest.data + rate), __builtin_prefetch(rest.data + rate + 64);
            rest = {rest.data + rate, rest.size - rate};
        }
        for (size_t lane = 0; lane < rate / 8; ++lane)
            A_[lane] ^= gather(blocks, 8 * lane, std::make_index_sequence<vec_words>());
    }

    template <size_t... s>
    KERNEL_INLINE Vec gather(const Byte* const* blocks, size_t at, std::index_sequence<s...>) {
        return Vec{load_le(blocks[s] + at)...};
    }

    void absorb(size_t s) {
        const auto [data, left] = slots_[s].rest;
        const size_t rate = sponge_.rate, size = left < rate ? left : rate, whole = size / 8;
        for (size_t lane = 0; lane < whole; ++lane) add(lane, s, load_le(data + 8 * lane));
        slots_[s].rest = {data + size, left - size};
        if (size == rate) return;
        add(whole, s, load_short_le(data + 8 * whole, size % 8) | Word{sponge_.suffix} << 8 * (size % 8));
        add(rate / 8 - 1, s, Word{1} << 63);
        slots_[s].padded = true;
    }

    // Returns whether the digest is complete.
    bool squeeze(size_t s) {
        Slot& slot = slots_[s];
        Byte* const digest = slot.digest;
        const size_t size = slot.lacking < sponge_.rate ? slot.lacking : sponge_.rate, whole = size / 8;
        for (size_t lane = 0; lane < whole; ++lane) store_le(digest + 8 * lane, load_le(word(lane, s)));
        if (size % 8) std::memcpy(digest + 8 * whole, word(whole, s), size % 8);
        slot.digest += size, slot.lacking -= size;
        return !slot.lacking;
    }

    Vec A_[lanes] = {};
    Slot slots_[vec_words];
    const Sponge sponge_;
};

// reference.keccak.sponge, on each message from `begin` to `end`.
void hash_in_slots(const Sponge& sponge, const Batch& batch, size_t begin, size_t end, Byte* digests) {
    Slots slots(sponge);
    for (size_t next = begin, done = begin; done < end; done += slots.step()) {
        for (size_t s = 0; s < vec_words && next < end; ++s) {
            if (!slots.is_free(s)) continue;
            slots.begin(s, message_of(batch, next), digests + next * sponge.digest_size);
            ++next;
        }
    }
}

}  // namespace
}  // namespace cipherassay::keccak
