// The sponge on Keccak-f[1600], for one message or for many side by side: see reference/keccak.py.
#pragma once

#include "words.hpp"

namespace cipherassay::keccak {

constexpr size_t lanes = 25;  // lane (x, y) is A[x + 5 * y]

struct Sponge {
    size_t rate;  // in bytes; a multiple of 8
    Byte suffix;  // the bits that follow the message, and then the padding's first 1
    size_t digest_size;
};

struct Message {
    const Byte* data;
    size_t size;
};

// The messages in `list`; or if that is null, messages of the size of `first`, back to back.
struct Batch {
    const Message* list;
    Message first;
};

KERNEL_INLINE Message message_of(const Batch& batch, size_t i) {
    return batch.list ? batch.list[i] : Message{batch.first.data + i * batch.first.size, batch.first.size};
}

// One message in pieces. The state starts as zeros, and `filled` is the length so far, modulo the rate.
void absorb(const Sponge& sponge, Word* state, size_t filled, Message piece);
void squeeze(const Sponge& sponge, const Word* state, size_t filled, Byte* digest);

void hash_many(const Sponge& sponge, const Batch& batch, size_t count, Byte* digests, unsigned threads);

// One path's kernels.
struct Kernels {
    void (*permute)(Word* state);
    void (*hash_many)(const Sponge&, const Batch&, size_t begin, size_t end, Byte* digests);
};
extern const Kernels kernels_portable, kernels_avx2, kernels_avx512;

}  // namespace cipherassay::keccak
