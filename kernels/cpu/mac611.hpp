// MAC611: reference.mac611. One 64-bit multiplication takes seven bytes, so scalar code serves every CPU path.
#pragma once

#include "mac611_noekeon.hpp"
#include "words.hpp"

namespace cipherassay::mac611 {

inline constexpr size_t block_bytes = 7, chunk_blocks = 1024, chunk_bytes = block_bytes * chunk_blocks;

class Key {
public:
    Key(const Byte key[16], const Byte nonce[8]);

    // Goes on from the hash h, which must be below 2^62, over bytes that start a chunk. Only a message's last bytes may
    // end within one.
    Word absorb(Word h, const Byte* data, size_t size, Word first_chunk, unsigned threads) const;

    // The tag, from the hash of all `length` bytes.
    Word finish(Word h, Word length) const;

private:
    Word subkey(Word chunk) const;

    noekeon::Block key_;
    Word nonce_, first_subkey_;
};

}  // namespace cipherassay::mac611
