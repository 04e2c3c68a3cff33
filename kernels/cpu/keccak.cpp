#include "keccak.hpp"

#include <algorithm>

#include "dispatch.hpp"
#include "threads.hpp"

namespace cipherassay::keccak {

void absorb(const Sponge& sponge, Word* state, size_t filled, Message piece) {
    const auto permute = CHOOSE_PATH(kernels).permute;
    while (piece.size) {
        const size_t size = std::min(piece.size, sponge.rate - filled);
        Byte* target = reinterpret_cast<Byte*>(state) + filled;
        size_t i = 0;
        for (; i + 8 <= size; i += 8) store_le(target + i, load_le(target + i) ^ load_le(piece.data + i));
        for (; i < size; ++i) target[i] ^= piece.data[i];
        if (filled + size == sponge.rate) permute(state);
        piece = {piece.data + size, piece.size - size};
        filled = 0;
    }
}

void squeeze(const Sponge& sponge, const Word* state, size_t filled, Byte* digest) {
    Word A[lanes];
    std::copy_n(state, lanes, A);
    A[filled / 8] ^= Word{sponge.suffix} << 8 * (filled % 8);
    A[sponge.rate / 8 - 1] ^= Word{1} << 63;
    for (size_t done = 0; done < sponge.digest_size; done += sponge.rate) {
        CHOOSE_PATH(kernels).permute(A);
        std::memcpy(digest + done, A, std::min(sponge.rate, sponge.digest_size - done));
    }
}

void hash_many(const Sponge& sponge, const Batch& batch, size_t count, Byte* digests, unsigned threads) {
    parallel_for(count, threads, [&](size_t begin, size_t end) {
        if (end - begin > 1) return CHOOSE_PATH(kernels).hash_many(sponge, batch, begin, end, digests);
        const Message alone = message_of(batch, begin);  // would leave most of each vector idle
        Word state[lanes] = {};
        absorb(sponge, state, 0, alone);
        squeeze(sponge, state, alone.size % sponge.rate, digests + begin * sponge.digest_size);
    });
}

}  // namespace cipherassay::keccak
